//! Report archives: containers, layouts, the series, limits, moments and sharing.

mod limits;
mod moments;
mod reading;
mod series;
mod sharing;

use std::io::{Cursor, Write};

use report::{Options, Refusal, Snapshot};
use whynode_engine::{Archive, ArchiveReader};

use crate::testing::{NOW, TestCib};

type Member = (String, Vec<u8>);

fn member(path: &str, content: impl Into<Vec<u8>>) -> Member {
    (path.to_owned(), content.into())
}

fn cluster() -> TestCib {
    TestCib::new(&["alder", "birch"]).primitives(&["web"])
}

/// As the DC saves it, so many seconds after [`NOW`].
fn input_of(cluster: &TestCib, dc: &str, seconds: i64, (epoch, updates): (u32, u32)) -> String {
    let version = format!(r#"epoch="{epoch}" num_updates="{updates}" dc-uuid="{dc}""#);
    let date = format!(r#"execution-date="{}""#, NOW + seconds);
    cluster
        .xml()
        .replace(r#"epoch="1" num_updates="0""#, &version)
        .replace(&format!(r#"execution-date="{NOW}""#), &date)
}

fn input(dc: &str, seconds: i64, version: (u32, u32)) -> Vec<u8> {
    bzip2(input_of(&cluster(), dc, seconds, version))
}

/// As `cibadmin` prints it.
fn live_of(cluster: &TestCib, version: (u32, u32)) -> String {
    input_of(cluster, "alder", 0, version).replace(&format!(r#" execution-date="{NOW}""#), "")
}

fn bzip2(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    packer.write_all(content.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(content.as_ref()).unwrap();
    packer.finish().unwrap()
}

/// Of a member that was collected ten minutes after [`NOW`]. The library would refuse a path that leads out.
fn header(path: &str, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..path.len()].copy_from_slice(path.as_bytes());
    header.set_size(size);
    header.set_mtime(NOW as u64 + 600);
    header.set_cksum();
    header
}

fn tar(members: &[Member]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (path, content) in members {
        tar.append(&header(path, content.len() as u64), content.as_slice()).unwrap();
    }
    tar.into_inner().unwrap()
}

fn zip(members: &[Member]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in members {
        zip.start_file(path.as_str(), zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn read_all(files: &[Member]) -> Result<Archive, Refusal> {
    let mut progress = |_| ();
    let mut reader = ArchiveReader::new(0, &mut progress);
    for (name, content) in files {
        reader.add(name, None, Cursor::new(content))?;
    }
    reader.finish()
}

fn read(bytes: Vec<u8>) -> Result<Archive, Refusal> {
    read_all(&[member("sent", bytes)])
}

fn archive(members: &[Member]) -> Archive {
    read(tar(members)).unwrap()
}

fn states(archive: &Archive) -> Vec<&str> {
    archive.states().collect()
}

fn warnings(archive: &Archive) -> Vec<String> {
    archive.findings().into_iter().map(|finding| finding.message).collect()
}

fn latest(archive: &Archive) -> Snapshot {
    archive.snapshot(None, &Options::default()).unwrap()
}

fn corosync_conf(name: &str) -> String {
    let node =
        |id: u32, name: &str| format!("  node {{\n    ring0_addr: {name}\n    name: {name}\n    nodeid: {id}\n  }}\n");
    let nodes = node(1, "alder") + &node(2, "birch");
    format!(
        "totem {{\n  version: 2\n  cluster_name: {name}\n}}\nnodelist {{\n{nodes}}}\n\
         quorum {{\n  provider: corosync_votequorum\n  two_node: 1\n}}\n"
    )
}
