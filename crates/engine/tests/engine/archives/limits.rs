//! Each limit on an archive, at its edge.

use base::limits::{self, Limit};

use super::*;

fn cib() -> Member {
    member("r/cib.xml", live_of(&cluster(), (1, 0)))
}

#[track_caller]
fn assert_passes<T>(outcome: Result<T, Refusal>, limit: Limit) {
    let finding = outcome.err().expect("it is accepted").findings.remove(0);
    assert!(finding.code == limits::CODE && finding.message.ends_with(limit.what), "{finding:?}");
}

/// A tar file that ends after the header of a member of this size.
fn promising(path: &str, size: u64) -> Vec<u8> {
    let before = tar(&[cib()]);
    [&before[..before.len() - 1024], header(path, size).as_bytes()].concat()
}

#[test]
fn members() {
    let mut progress = |_| ();
    let mut reader = ArchiveReader::new(0, &mut progress);
    for _ in 2..limits::ARCHIVE_MEMBERS.most {
        reader.pass_over("proc", None).unwrap();
    }
    assert_passes(reader.add("r.tar", None, Cursor::new(tar(&[cib(), cib()]))), limits::ARCHIVE_MEMBERS);
}

#[test]
fn nesting() {
    let nested = |depth: usize| (1..depth).fold(tar(&[cib()]), |inner, _| zip(&[member("inner.zip", inner)]));
    assert_eq!(read(nested(limits::ARCHIVE_NESTING.most)).unwrap().states().len(), 1);
    assert_passes(read(nested(limits::ARCHIVE_NESTING.most + 1)), limits::ARCHIVE_NESTING);
}

#[test]
fn a_size_is_refused_at_the_header_that_declares_it() {
    let piped = |size| {
        let mut progress = |_| ();
        ArchiveReader::new(0, &mut progress).add_stream("", None, promising("r/core", size).as_slice())
    };
    piped(19_900_000_000).unwrap();
    assert_passes(piped(20_000_000_000), limits::ARCHIVE_MEGABYTES);
}

#[test]
fn a_small_file_may_not_unpack_to_gigabytes() {
    assert_eq!(read(gzip(promising("r/messages", 999_000_000))).unwrap().states().len(), 1);
    assert_passes(read(gzip(promising("r/messages", 1_100_000_000))), limits::ARCHIVE_RATIO);
}

#[test]
fn states_count_even_if_they_cannot_be_read() {
    let mut progress = |_| ();
    let mut reader = ArchiveReader::new(0, &mut progress);
    let mut add = || reader.add_member("pe-input-0", None, Cursor::new(b""));
    (0..limits::ARCHIVE_STATES.most).try_for_each(|_| add()).unwrap();
    assert_passes(add(), limits::ARCHIVE_STATES);
}

#[test]
fn a_member_that_is_too_large_or_needs_too_wide_a_window_costs_only_itself() {
    let wide_zstd = [0x28, 0xb5, 0x2f, 0xfd, 0, 0xa0, 1, 0, 0];
    for (bad, limit) in [
        (member("r/pe-input-1", vec![b' '; limits::INPUT_BYTES.most + 1]), limits::INPUT_BYTES),
        (member("r/messages.zst", wide_zstd), limits::WINDOW_BYTES),
        (member("r/messages.xz", *include_bytes!("wide-window.xz")), limits::WINDOW_BYTES),
    ] {
        let archive = archive(&[bad, cib()]);
        assert_eq!(states(&archive), ["r/cib.xml"]);
        assert!(warnings(&archive)[0].contains(limit.what), "{:?}", warnings(&archive));
    }
}

#[test]
fn a_piped_archive_may_not_unpack_to_gigabytes_either() {
    let piped = |bytes: Vec<u8>| ArchiveReader::new(0, &mut |_| ()).add_stream("", None, bytes.as_slice());
    let declaring = |size: u32| {
        let mut zip = zip(&[cib(), member("r/core", "x")]);
        let directory = zip.windows(4).rposition(|mark| mark == b"PK\x01\x02").unwrap();
        zip[directory + 24..][..4].copy_from_slice(&size.to_le_bytes());
        zip
    };
    piped(declaring(999_000_000)).unwrap();
    assert_passes(piped(declaring(1_100_000_000)), limits::ARCHIVE_RATIO);
}

#[test]
fn states_count_by_what_they_unpack_to() {
    let packed_nul = gzip("\0");
    let states = |count: usize| tar(&vec![member("r/pe-input-1.gz", packed_nul.clone()); count]);
    // One that cannot be decoded does not tell its size, and counts as the largest.
    let most = limits::ARCHIVE_MEGABYTES.most * 1_000_000 / limits::INPUT_BYTES.most;
    assert_eq!(read(states(most)).unwrap_err().findings[0].code, "no-configuration");
    assert_passes(read(states(most + 1)), limits::ARCHIVE_MEGABYTES);
}

#[test]
fn a_single_file_that_needs_too_wide_a_window_is_not_called_damaged() {
    assert_passes(whynode_engine::decode(*include_bytes!("wide-window.xz")), limits::WINDOW_BYTES);
}

#[test]
fn a_log_by_itself_ends_when_it_was_written() {
    let mut progress = |_| ();
    let mut reader = ArchiveReader::new(0, &mut progress);
    let log = "Apr  1 10:00:00 alder pacemaker-controld[1]: notice: Node birch state is now lost\n";
    reader.add("messages", Some(NOW), Cursor::new(log)).unwrap();
    let lines = reader.finish().unwrap().log_lines(0, i64::MAX, &Options::default()).unwrap();
    assert!(lines[0].time.unix < NOW, "{}", lines[0].time.local);
}
