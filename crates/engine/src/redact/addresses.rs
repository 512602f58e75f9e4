//! Finds IP addresses, and maps them to others that share prefixes as they do.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::ops::Range;

/// From the ranges that are set aside for benchmarks and for documentation.
const V4_MODEL: Ipv4Addr = Ipv4Addr::new(198, 18, 100, 0);
const V6_MODEL: Ipv6Addr = Ipv6Addr::new(0x2001, 0xdb8, 0, 0, 0, 0, 0, 0);
/// The last byte stays, so that a bundle's range of addresses still counts up through the same numbers.
const KEPT_BITS: u32 = 8;

/// The addresses in a text that could tell whose it is, which masks and loopback addresses cannot.
pub(super) fn find(text: &str) -> Vec<(Range<usize>, IpAddr)> {
    let mut found = Vec::new();
    for run in runs(text, |c| c.is_ascii_digit() || c == '.') {
        let word = text[run.clone()].trim_matches('.');
        let start = run.end - text[run.clone()].trim_start_matches('.').len();
        let is_telling = |address: &Ipv4Addr| !matches!(address.octets()[0], 0 | 127 | 255);
        let address = word.parse().ok().filter(is_telling);
        found.extend(address.map(|address| (start..start + word.len(), IpAddr::V4(address))));
    }
    for run in runs(text, |c| c.is_ascii_alphanumeric() || c == ':' || c == '.') {
        let word = text[run.clone()].trim_end_matches('.');
        let word = word.strip_suffix(':').filter(|word| !word.ends_with(':')).unwrap_or(word);
        let is_telling = |address: &Ipv6Addr| {
            address.segments()[0] > 0xff && word.contains(|c: char| c.is_ascii_digit()) && !word.contains('.')
        };
        let address = word.parse().ok().filter(is_telling);
        found.extend(address.map(|address| (run.start..run.start + word.len(), IpAddr::V6(address))));
    }
    found
}

/// The longest runs of characters that `belong`.
pub(super) fn runs(text: &str, belong: fn(char) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(belong)?;
        at = text[start..].find(|c| !belong(c)).map_or(text.len(), |length| start + length);
        Some(start..at)
    })
}

/// Addresses in order, each with a new one. Order and common prefixes are kept, so every subnet holds what it held.
#[derive(Clone, Default)]
pub(super) struct Disguises(Vec<(IpAddr, IpAddr)>);

impl Disguises {
    pub(super) fn new(mut addresses: Vec<IpAddr>) -> Disguises {
        addresses.sort_unstable();
        addresses.dedup();
        let (v4, v6) = addresses.split_at(addresses.partition_point(IpAddr::is_ipv4));
        let mut disguises = Vec::new();
        for (family, width, model) in [(v4, 32, u128::from(V4_MODEL.to_bits())), (v6, 128, V6_MODEL.to_bits())] {
            let mut new: Vec<u128> = family.iter().map(bits).collect();
            overwrite(&mut new, width, model);
            disguises.extend(family.iter().zip(new).map(|(&old, new)| (old, with_bits(old, new))));
        }
        Disguises(disguises)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn pairs(&self) -> impl Iterator<Item = [String; 2]> {
        self.0.iter().map(|(old, new)| [old.to_string(), new.to_string()])
    }

    /// The disguise of an address, or of one that differs from a known address only in the byte that is kept.
    pub(super) fn of(&self, address: IpAddr) -> Option<IpAddr> {
        let (old, new) = self.0[..self.0.partition_point(|&(old, _)| old <= address)].last()?;
        let step = (bits(old) >> KEPT_BITS == bits(&address) >> KEPT_BITS).then(|| bits(&address) - bits(old))?;
        Some(with_bits(*new, bits(new) + step))
    }
}

/// An address of the same family as `model`.
fn with_bits(model: IpAddr, bits: u128) -> IpAddr {
    if model.is_ipv4() { Ipv4Addr::from_bits(bits as u32).into() } else { Ipv6Addr::from_bits(bits).into() }
}

fn bits(address: &IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_bits().into(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

/// Takes from the model each bit on which these sorted addresses agree, and keeps each bit at which they part.
fn overwrite(addresses: &mut [u128], width: u32, model: u128) {
    if width <= KEPT_BITS || addresses.is_empty() {
        return;
    }
    let bit = 1 << (width - 1);
    let zeros = addresses.partition_point(|address| address & bit == 0);
    if zeros == 0 || zeros == addresses.len() {
        for address in addresses.iter_mut() {
            *address = (*address & !bit) | (model & bit);
        }
    }
    let (low, high) = addresses.split_at_mut(zeros);
    overwrite(low, width - 1, model);
    overwrite(high, width - 1, model);
}
