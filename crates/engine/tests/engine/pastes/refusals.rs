//! What is cut short, doubled or too large is refused, and no input makes a parser panic.

use super::*;

#[test]
fn input_without_its_end_or_its_beginning_is_refused() {
    for form in [CIB.trim_end(), NODES.trim_end()] {
        for cut in (10..form.len() - 1).step_by(61).filter(|&cut| form.is_char_boundary(cut)) {
            for after in ["", "\n[root@quince ~]# ", "\n```\nThat's all <pat@example.org>\n"] {
                assert_eq!(refusal(&format!("{}{after}", &form[..cut])).0, "cut-short", "{}{after}", &form[..cut]);
            }
        }
    }
    for (cut, _) in CIB.trim_end().match_indices('\n') {
        assert_eq!(refusal(&CIB[cut..]).0, "cut-short", "{}", &CIB[cut..]);
    }
    assert_eq!(refusal(&NODES[NODES.find("    },\n    {").unwrap()..]).0, "cut-short");
    assert_eq!(refusal(&CIB.replacen("<lrm id=\"1\">", "[...]<lrm id=\"1\">", 1)).0, "cut-short");
    assert_eq!(refusal(SERVICE_CREATE.lines().next().unwrap()).0, "cut-short");
    for packed in [gzip(CIB.as_bytes()), bzip2(CIB.as_bytes())] {
        assert_eq!(decode(&packed[..packed.len() / 2], FileId(0)).unwrap_err().code, "cut-short");
    }
}

#[test]
fn two_clusters_are_refused_where_the_second_begins() {
    assert_eq!(refusal(&format!("{CIB}{CIB}")), ("two-clusters", CIB.len()));
    assert_eq!(refusal(&format!("{CRMSH}{CRMSH}")).0, "two-clusters");
    assert_eq!(refusal(&format!("{PCS_CONFIG}{PCS_CONFIG}")).0, "two-clusters");
    assert_eq!(refusal(&format!("{CIB}{NODES}")), ("two-clusters", CIB.len()));
}

#[test]
fn a_status_section_or_a_log_alone_get_the_command_that_gives_the_cib() {
    let log = "Mar 12 11:46:40 quince pacemaker-schedulerd[1234]: notice: Actions: Recover web ( damson )\n";
    for text in [log, section(CIB, "status"), "<cib/>", "<pacemaker-result><summary/></pacemaker-result>"] {
        let refusal = load(&[text]).unwrap_err();
        assert_eq!(refusal.code, "no-configuration");
        assert!(refusal.remedy.unwrap().contains("cibadmin -Q"));
    }
    assert_eq!(refusal("It won't start.").0, "unrecognised-input");
    assert_eq!(refusal(" \n").0, "empty-input");
    assert_eq!(decode(b"\x7fELF\x02\x01\x01\0\0", FileId(0)).unwrap_err().code, "not-text");
}

#[test]
fn the_size_after_unpacking_is_limited() {
    let mut bytes = vec![b' '; limits::INPUT_BYTES.most];
    assert!(decode(bytes.clone(), FileId(0)).is_ok());
    bytes.push(b' ');
    assert!(decode(bytes.clone(), FileId(0)).unwrap_err().message.ends_with(limits::INPUT_BYTES.what));
    let bomb = gzip(&bytes[..1 << 20]).repeat(2000);
    assert!(decode(bomb, FileId(0)).unwrap_err().message.ends_with(limits::INPUT_BYTES.what));
}

#[test]
fn packed_data_is_limited() {
    let refusal = |bytes: &[u8]| decode(bytes, FileId(0)).err().map(|refusal| refusal.message).unwrap_or_default();
    for stream in [gzip(b"a"), bzip2(b"a")] {
        assert_eq!(refusal(&stream.repeat(limits::STREAMS.most)), "");
        assert!(refusal(&stream.repeat(limits::STREAMS.most + 1)).ends_with(limits::STREAMS.what));
    }
    // Real data of this size would take too long to pack, so at the limit the reader only gets as far as the damage.
    let mut packed = b"BZh9".to_vec();
    packed.resize(limits::BZIP2_BYTES.most, 0);
    assert_eq!(refusal(&packed), "the bzip2 data is damaged");
    packed.push(0);
    assert!(refusal(&packed).ends_with(limits::BZIP2_BYTES.what));
}

#[test]
fn the_bytes_of_text_are_limited() {
    let refusal = |start: &str, bytes: usize| {
        let text = format!("{start}{}", "x".repeat(bytes - start.len()));
        load(&[&text]).err().map(|refusal| refusal.message).unwrap_or_default()
    };
    assert_eq!(refusal("primitive a Dummy\n# ", limits::TEXT_BYTES.most), "");
    assert!(refusal("primitive a Dummy\n# ", limits::TEXT_BYTES.most + 1).ends_with(limits::TEXT_BYTES.what));
    assert!(refusal("node.role==", limits::TEXT_BYTES.most + 1).ends_with(limits::TEXT_BYTES.what));
}

#[test]
fn the_parts_of_a_file_are_limited() {
    let session = |commands: usize| "$ docker service create nginx\n".repeat(commands);
    assert!(load(&[&session(limits::PARTS.most)]).is_ok());
    assert!(load(&[&session(limits::PARTS.most + 1)]).unwrap_err().message.ends_with(limits::PARTS.what));
}

#[test]
fn a_part_of_the_xml_of_crm_mon_is_no_configuration() {
    let part = "<resources><resource id='web' role='Started'><node name='quince' id='1'/></resource></resources>";
    assert_eq!(refusal(part).0, "no-configuration");
}
