//! The values of flags that have parts: generic resources, ports and mounts.

use base::span::Span;
use base::words::is_among;

use crate::model::service::{GenericRequest, Mount, MountKind, Port, PortMode, Protocol, Socket};
use crate::read::flags::is_true;
use crate::read::ports::ShortPort;

const OTHER_MOUNT_OPTIONS: &[&str] = &[
    "bind-create-src", "bind-propagation", "bind-recursive", "consistency", "image-subpath", "tmpfs-mode",
    "tmpfs-size", "volume-label", "volume-nocopy", "volume-subpath",
];

pub(super) fn generic(text: &str, span: Span) -> Result<GenericRequest, String> {
    let request = text.split_once('=').and_then(|(kind, count)| Some((kind, count.parse::<u32>().ok()?)));
    let (kind, count) = request.ok_or("a service can only ask for a count, as in gpu=2")?;
    Ok(GenericRequest { kind: kind.into(), count: Some(count.into()), span })
}

/// The `key=value` fields of a list with commas, in which a field may stand in double quotes.
fn fields(text: &str) -> impl Iterator<Item = (String, &str)> {
    let mut quoted = false;
    let separates = move |c: char| {
        quoted ^= c == '"';
        c == ',' && !quoted
    };
    text.trim().split(separates).map(|field| {
        let field = field.trim_matches('"');
        let (key, value) = field.split_once('=').unwrap_or((field, ""));
        (key.to_ascii_lowercase(), value)
    })
}

pub(super) fn ports(text: &str, span: Span) -> Result<Vec<Port>, String> {
    if !text.contains('=') {
        let short = ShortPort::parse(text)?;
        let unbound = short.address.is_none();
        return if unbound { Ok(short.ports(span).collect()) } else { Err("a service cannot bind one address".into()) };
    }
    let mut port =
        Port { published: Socket { number: 0, protocol: Protocol::Tcp }, target: 0, mode: PortMode::Ingress, span };
    for (key, value) in fields(text) {
        let number = || value.parse::<u16>().map_err(|_| format!("'{value}' is not a port"));
        match key.as_str() {
            "published" => port.published.number = number()?.into(),
            "target" => port.target = number()?.into(),
            "protocol" => {
                port.published.protocol = Protocol::parse(value).ok_or("protocol must be tcp, udp or sctp")?;
            }
            "mode" => port.mode = PortMode::parse(value).ok_or("mode must be ingress or host")?,
            _ => return Err(format!("'{key}' is not published, target, protocol or mode")),
        }
    }
    if port.target == 0 { Err("it needs a target".into()) } else { Ok(vec![port]) }
}

/// With the options of its volume's driver.
pub(super) fn mount(text: &str, span: Span) -> Result<(Mount, Vec<String>), String> {
    let (mut kind, mut source, mut target, mut driver) = ("volume".to_owned(), "", "", "");
    let (mut options, mut read_only) = (Vec::new(), false);
    for (key, value) in fields(text) {
        match key.as_str() {
            "type" => kind = value.to_ascii_lowercase(),
            "source" | "src" => source = value,
            "target" | "dst" | "destination" => target = value,
            "volume-driver" => driver = value,
            "volume-opt" => options.push(value.to_owned()),
            "readonly" | "ro" => read_only = value.is_empty() || is_true(value),
            _ if is_among(&key, OTHER_MOUNT_OPTIONS) => {}
            // After a comma in a password, this is the rest of it.
            _ if value.is_empty() => return Err("it holds a word that is no option of a mount".into()),
            _ => return Err(format!("a mount has no option '{key}'")),
        }
    }
    let file_system = options.iter().rev().find_map(|option| option.strip_prefix("type=")).unwrap_or("");
    let kind = match kind.as_str() {
        "volume" if source.is_empty() && driver.is_empty() => MountKind::Other,
        "volume" => MountKind::volume(driver, file_system),
        _ if !driver.is_empty() => return Err(format!("volume-driver does not go with the type {kind}")),
        "bind" => MountKind::Bind,
        "cluster" => MountKind::Cluster,
        _ => MountKind::Other,
    };
    Ok((Mount { kind, source: source.into(), target: target.into(), read_only, span }, options))
}
