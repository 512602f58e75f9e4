//! What `node.ip` is compared with.

use std::net::IpAddr;

/// A block of addresses, with IPv4 mapped into IPv6. A single address is a block of one.
pub struct Subnet {
    first: u128,
    host_bits: u32,
}

impl Subnet {
    pub fn parse(text: &str) -> Option<Subnet> {
        let Some((address, length)) = text.split_once('/') else {
            return Some(Subnet { first: mapped(text.parse().ok()?), host_bits: 0 });
        };
        let address: IpAddr = address.parse().ok()?;
        let length: u32 = length.parse().ok().filter(|_| !length.starts_with('+'))?;
        let host_bits = if address.is_ipv4() { 32_u32 } else { 128 }.checked_sub(length)?;
        Some(Subnet { first: network(mapped(address), host_bits), host_bits })
    }

    pub fn contains(&self, address: &str) -> bool {
        let is_v4 = |bits: u128| bits >> 32 == 0xFFFF;
        let Ok(address) = address.parse().map(mapped) else { return false };
        is_v4(address) == is_v4(self.first) && network(address, self.host_bits) == self.first
    }
}

fn mapped(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(v4) => v4.to_ipv6_mapped().to_bits(),
        IpAddr::V6(v6) => v6.to_bits(),
    }
}

fn network(address: u128, host_bits: u32) -> u128 {
    address & u128::MAX.checked_shl(host_bits).unwrap_or(0)
}
