//! The short form of a port: `[[address:]published:]target[/protocol]`, where each number may be a range.

use std::net::IpAddr;
use std::ops::RangeInclusive;

use base::span::Span;

use crate::model::service::{Port, PortMode, Protocol, Socket};

pub(super) struct ShortPort {
    pub address: Option<IpAddr>,
    published: Option<RangeInclusive<u16>>,
    target: RangeInclusive<u16>,
    protocol: Protocol,
}

impl ShortPort {
    pub(super) fn parse(text: &str) -> Result<ShortPort, String> {
        let (ports, protocol) = text.split_once('/').unwrap_or((text, ""));
        let protocol = Protocol::parse(protocol).ok_or_else(|| format!("'{protocol}' is not tcp, udp or sctp"))?;
        let mut parts = ports.rsplitn(3, ':');
        let target = range(parts.next().unwrap_or(""))?;
        let published = parts.next().filter(|part| !part.is_empty()).map(range).transpose()?;
        if published.as_ref().is_some_and(|published| target.len() > 1 && published.len() != target.len()) {
            return Err(format!("the two ranges in '{text}' differ in length"));
        }
        let address = parts.next().filter(|part| !part.is_empty()).map(|address| {
            address.trim_matches(['[', ']']).parse().map_err(|_| format!("'{address}' is not an IP address"))
        });
        Ok(ShortPort { address: address.transpose()?, published, target, protocol })
    }

    pub(super) fn ports(self, span: Span) -> impl Iterator<Item = Port> {
        let count = self.published.as_ref().map_or(self.target.len(), ExactSizeIterator::len);
        (0..count as u32).map(move |nth| {
            let number = self.published.as_ref().map_or(0, |published| u32::from(*published.start()) + nth);
            let target = (u32::from(*self.target.start()) + nth).min((*self.target.end()).into());
            Port { published: Socket { number, protocol: self.protocol }, target, mode: PortMode::Ingress, span }
        })
    }
}

fn range(text: &str) -> Result<RangeInclusive<u16>, String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        _ => Err(format!("'{text}' is not a port or a range of ports")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn published(text: &str) -> Result<Vec<String>, String> {
        Ok(ShortPort::parse(text)?.ports(Span::NOWHERE).map(|port| port.published.to_string()).collect())
    }

    #[test]
    fn ranges_unfold_and_a_lone_target_publishes_no_number() {
        assert_eq!(published("[::1]:53-54:5353/UDP").unwrap(), ["53/udp", "54/udp"]);
        assert_eq!(published("80-81").unwrap(), ["0/tcp"; 2]);
        for text in ["", "80:", "1-3:1-2", "70000:80", "80/icmp", "host:80:80"] {
            assert!(published(text).is_err(), "{text}");
        }
    }
}
