//! The files that the program writes, and those that it must leave alone.

use std::fs;
use std::path::Path;

use crate::{BAN, SWARM, command, piped, read, whynode};

fn status_in(folder: &Path, line: &str) -> i32 {
    command(line).current_dir(folder).output().unwrap().status.code().unwrap()
}

#[test]
fn no_command_replaces_a_file_that_it_did_not_make() {
    let folder = tempfile::tempdir().unwrap();
    let files = [("cib.xml", read(BAN)), ("report.html", whynode(&format!("{BAN} --export html")).out)];
    for (name, text) in &files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for line in ["page cib.xml", "page report.html", "page .", "page cib.xml/page.html", "redact cib.xml --output ."] {
        assert_eq!(status_in(folder.path(), line), 2, "{line}");
    }
    for (name, text) in &files {
        assert_eq!(&fs::read_to_string(folder.path().join(name)).unwrap(), text);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), files.len());
}

#[test]
fn the_page_is_written_anew_or_over_an_older_page_or_an_empty_file() {
    let folder = tempfile::tempdir().unwrap();
    let page = whynode("page -").out;
    fs::write(folder.path().join("older.html"), page.replace("</html>", "<!-- older --></html>")).unwrap();
    fs::write(folder.path().join("empty.html"), "").unwrap();
    for name in ["new.html", "older.html", "empty.html"] {
        assert_eq!(status_in(folder.path(), &format!("page {name}")), 0, "{name}");
        assert!(fs::read_to_string(folder.path().join(name)).unwrap() == page, "{name}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}

#[test]
fn redact_writes_nothing_if_a_name_is_taken() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.xml", "b.xml", "copy/a.xml", "taken/b.xml"] {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, read(BAN)).unwrap();
    }
    assert_eq!(status_in(folder.path(), "redact a.xml b.xml --output taken"), 2);
    assert_eq!(status_in(folder.path(), "redact a.xml copy/a.xml --output twins"), 2);
    assert!(!folder.path().join("taken/a.xml").exists() && !folder.path().join("twins").exists());
    assert_eq!(status_in(folder.path(), "redact a.xml b.xml --output free"), 0);
    assert_eq!(fs::read_dir(folder.path().join("free")).unwrap().count(), 2);
}

#[test]
fn what_a_failed_command_leaves_is_refused_beside_any_other_input() {
    for line in [format!("survive {SWARM} -"), format!("diff {BAN} -"), format!("redact --json - {BAN}")] {
        for blank in ["", " \r\n\t\n", "\u{feff}", "\x1b[0m\n"] {
            let run = piped(&line, blank);
            assert!(
                run.status == 2 && run.err.starts_with("<stdin>:1:1: error: this file is empty"),
                "{line}: {run:?}"
            );
        }
    }
}

#[test]
fn the_empty_list_of_a_failed_inspection_passes_only_for_no_nodes() {
    let (nodes, stack) = SWARM.split_once(' ').unwrap();
    for given in [nodes, SWARM] {
        let run = piped(&format!("survive {given} -"), "[]\n");
        assert!(run.status == 2 && run.err.contains("[empty-input]"), "{run:?}");
    }
    assert_eq!(piped(&format!("place {stack} - --json"), "[]\n").json()["services"][0]["running"], 0);
}

#[cfg(unix)]
#[test]
fn a_renewed_page_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [page, link] = ["page.html", "link.html"].map(|name| folder.path().join(name));
    fs::write(&page, "").unwrap();
    fs::set_permissions(&page, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&page, &link).unwrap();
    assert_eq!(status_in(folder.path(), "page link.html"), 0);
    let renewed = fs::metadata(&page).unwrap();
    assert!(link.is_symlink() && renewed.len() > 0);
    assert_eq!(renewed.permissions().mode() & 0o777, 0o640);
}
