//! Each text form means what the XML means. crmsh 4.4, pcs 0.11 and pcs 0.12 printed their fixtures from `cib.xml`.

use base::diagnostic::Diagnostic;
use base::limits;
use base::words::is_among;
use fastrand::Rng;
use input::element::Element;
use input::{Input, load};
use pacemaker_forms::Document;

use crate::pastes::{flattened, wrapped};

const CIB: &str = include_str!("../../fixtures/text-forms/cib.xml");
const CRMSH: &str = include_str!("../../fixtures/text-forms/crmsh.txt");
const PCS_0_9: &str = include_str!("../../fixtures/text-forms/pcs-0.9.txt");
const PCS_0_11: &str = include_str!("../../fixtures/text-forms/pcs-0.11.txt");
const PCS_0_12: &str = include_str!("../../fixtures/text-forms/pcs-0.12.txt");
const COMMANDS: &str = include_str!("../../fixtures/text-forms/pcs-commands.txt");
const FORMS: [&str; 5] = [CRMSH, PCS_0_9, PCS_0_11, PCS_0_12, COMMANDS];

pub fn try_read(text: &str) -> Result<Document, Diagnostic> {
    let Input::Pacemaker(input) = load(&[text])? else { panic!("not Pacemaker input") };
    Ok(pacemaker_forms::read(input, None)?.cibs.remove(0))
}

pub fn read(text: &str) -> Document {
    try_read(text).unwrap()
}

/// An element without what no form keeps: most ids, the order of options, and how pairs are spread over sets.
fn meaning(element: &Element) -> Vec<String> {
    let keeps_id = is_among(
        &element.name,
        &["primitive", "template", "group", "clone", "bundle", "tag", "resource_ref", "obj_ref"],
    );
    let mut attributes: Vec<String> = (element.attributes.iter())
        .filter(|attribute| (keeps_id || attribute.name != "id") && attribute.value != "and")
        .map(|attribute| format!(" {}={}", attribute.name, attribute.value))
        .collect();
    attributes.sort();
    let mut children: Vec<String> = element.children.iter().flat_map(meaning).collect();
    children.sort_by_key(|child| {
        Some(child.clone())
            .filter(|_| !is_among(&element.name, &["resource_set", "rsc_order", "rsc_colocation"]))
            .filter(|child| element.name != "group" || !child.starts_with("primitive"))
    });
    match element.name.as_str() {
        "meta_attributes" => children.iter().map(|pair| format!("meta {pair}")).collect(),
        name if children.is_empty() => vec![format!("{name}{}", attributes.concat())],
        name => vec![format!("{name}{} [{}]", attributes.concat(), children.join(", "))],
    }
}

pub fn section(text: &str, name: &str) -> Vec<String> {
    let document = read(text);
    let section = document.root.child("configuration").unwrap().child(name);
    section.into_iter().flat_map(|section| &section.children).flat_map(meaning).collect()
}

pub fn whole(text: &str) -> Vec<String> {
    let sections = "crm_config nodes resources constraints fencing-topology rsc_defaults op_defaults tags";
    let mut items: Vec<String> = sections.split(' ').flat_map(|name| section(text, name)).collect();
    items.sort();
    items
}

pub fn found<'a>(text: &'a str, code: &str) -> Vec<&'a str> {
    read(text).diagnostics.iter().filter(|found| found.code == code).map(|found| &text[found.span.bytes()]).collect()
}

#[test]
fn every_form_means_what_the_xml_means() {
    for text in FORMS {
        assert_eq!(whole(text), whole(CIB), "{text}");
        assert_eq!(found(text, "unread-line"), [""; 0]);
    }
}

#[test]
fn line_ends_and_mail_quoting_change_nothing() {
    for text in FORMS {
        assert_eq!(whole(&text.replace('\n', " \r\n")), whole(CIB));
        assert_eq!(whole(&format!("> {}", text.replace('\n', "\n> "))), whole(CIB));
        assert_eq!(whole(&text.replace('\n', "\n\n")), whole(CIB));
    }
}

#[test]
fn a_form_may_be_on_one_line() {
    let commands = COMMANDS.replace("# The shop's cluster.\n", "").replace("# stay put", "");
    for text in [CRMSH, PCS_0_9, PCS_0_11, PCS_0_12, &commands] {
        assert_eq!(whole(&text.replace('\n', " ")), whole(CIB), "{text}");
    }
}

#[test]
fn crmsh_may_have_lost_its_backslashes_and_indentation() {
    assert_eq!(whole(&CRMSH.replace(" \\\n\t", "\n ")), whole(CIB));
    assert_eq!(whole(&CRMSH.replace('\t', "")), whole(CIB));
}

#[test]
fn a_listing_needs_no_indentation_where_its_labels_tell_enough() {
    for listing in [PCS_0_11, PCS_0_12] {
        let listing = &listing[..listing.find("Tags:").unwrap()];
        for text in &flattened(listing) {
            assert_eq!(whole(text), whole(listing), "{text}");
        }
    }
    let between = |start: &str, end: &str| &PCS_0_9[PCS_0_9.find(start).unwrap()..PCS_0_9.find(end).unwrap()];
    let ungrouped = format!("Resources:\n{}{}", between(" Resource: report", " Bundle:"), between("Stonith", "Tags:"));
    for text in &flattened(&ungrouped) {
        assert_eq!(whole(text), whole(&ungrouped), "{text}");
    }
}

#[test]
fn a_listing_without_indentation_is_refused_where_that_alone_told() {
    let nested = PCS_0_12.replace("Expression: not_defined", "Rule: boolean-op=and\nExpression: not_defined");
    for (listing, place) in [(PCS_0_9, "Resource: web"), (PCS_0_12, "front"), (&nested, "Rule: boolean-op=and")] {
        for text in &flattened(listing)[1..] {
            let refusal = try_read(text).unwrap_err();
            assert_eq!(refusal.code, "layout-lost");
            assert!(text[refusal.span.bytes()].starts_with(place), "{}", &text[refusal.span.bytes()]);
        }
    }
}

#[test]
fn a_listing_may_have_been_wrapped_by_mail() {
    for text in &[PCS_0_9, PCS_0_11, PCS_0_12] {
        assert_eq!(whole(&wrapped(text, 72)), whole(CIB), "{text}");
    }
}

#[test]
fn crmsh_statements_may_be_commands() {
    let clean = whole("primitive a Dummy\nprimitive b Dummy\ngroup g a b\n");
    for start in ["crm configure", "sudo crm -F configure", "# crm configure", "$ sudo crm configure"] {
        let commands = ["primitive a Dummy", "primitive b Dummy", "group g a", "modgroup g add b"];
        assert_eq!(whole(&commands.map(|command| format!("{start} {command}\n")).concat()), clean, "{start}");
    }
    assert_eq!(
        whole("crm configure primitive a Dummy sudo crm configure primitive b Dummy crm configure group g a b"),
        clean
    );
}

#[test]
fn a_value_has_its_own_place_without_its_quotes() {
    for text in FORMS {
        let document = read(text);
        let secret = document.root.descendants().find(|pair| pair.get("name") == Some("secret")).unwrap();
        assert_eq!(text[secret.attribute("value").unwrap().span.bytes()].replace('\\', ""), "a \"b\" c=d");
    }
}

#[test]
fn ids_are_supplied_and_unique() {
    for text in FORMS {
        let document = read(text);
        let named = |element: &&Element| {
            is_among(&element.name, &["nvpair", "op", "rule", "expression", "rsc_location", "resource_set"])
        };
        let mut ids: Vec<&str> = document.root.descendants().filter(named).map(Element::id).collect();
        ids.sort_unstable();
        assert!(ids.windows(2).all(|pair| !pair[0].is_empty() && pair[0] != pair[1]), "{ids:?}");
    }
}

#[test]
fn a_line_that_cannot_be_read_is_named_and_the_rest_is_kept() {
    let cases = [
        (CRMSH, "tag front", "colocation odd sometimes: shop report"),
        (CRMSH, "tag front", "order odd shop:begin report"),
        (CRMSH, "tag front", "order odd ( shop report"),
        (CRMSH, "tag front", "primitive odd Dummy params note=\"open"),
        (CRMSH, "tag front", "locaton odd shop 5: hazel"),
        (PCS_0_11, "Colocation Constraints:", "  shop sometimes after report"),
        (PCS_0_12, "  Group: shop", "    Colour: green"),
        (COMMANDS, "pcs tag", "pcs resource ban shop rowan lifetime=PT1H"),
        (COMMANDS, "pcs tag", "pcs resource meta shopp priority=1"),
        (COMMANDS, "pcs tag", "pcs constraint location shop prefers hazel=5 rowan=lots"),
    ];
    for (text, before, line) in cases {
        let damaged = text.replacen(before, &format!("{line}\n{before}"), 1);
        assert_eq!(found(&damaged, "unread-line"), [line.trim()]);
        assert_eq!(whole(&damaged), whole(CIB), "{line}");
    }
}

#[test]
fn text_that_is_cut_short_or_doubled_is_refused() {
    let until = |text: &'static str, end: &str| text[..text.find(end).unwrap()].to_owned();
    let cases = [
        (until(CRMSH, " c=d"), "cut-short"),
        (until(CRMSH, "\tutilization"), "cut-short"),
        (until(COMMANDS, " c=d"), "cut-short"),
        (until(PCS_0_12, "  Resource: power"), "cut-short"),
        (until(PCS_0_11, "Ticket Constraints"), "cut-short"),
        (CRMSH.repeat(2), "two-clusters"),
        (PCS_0_12.repeat(2), "two-clusters"),
    ];
    for (text, code) in cases {
        assert_eq!(try_read(&text).map(drop).map_err(|refusal| refusal.code), Err(code), "{text}");
    }
    assert_eq!(found(&until(PCS_0_12, "Location"), "pcs-listing-ends-early").len(), 1);
}

#[test]
fn what_a_listing_repeats_counts_once() {
    let constraints = &PCS_0_12[PCS_0_12.find("Location").unwrap()..PCS_0_12.find("Resources Defaults").unwrap()];
    let without_ids: Vec<&str> = constraints.lines().map(|line| line.split(" (id:").next().unwrap()).collect();
    assert_eq!(whole(&format!("{PCS_0_12}{}", without_ids.join("\n"))), whole(CIB));
    let device = "Resource: power (class=stonith type=fence_sbd)\n";
    let cloned = format!("Resources:\n  Clone: powers\n    {device}Stonith Devices:\n  {device}");
    assert_eq!(section(&cloned, "resources"), ["clone id=powers [primitive class=stonith id=power type=fence_sbd]"]);
}

#[test]
fn what_a_listing_leaves_in_doubt_is_said() {
    let set = |members| {
        format!("Order Set Constraints:\n  Set Constraint: o\n    Resource Set: s\n      Resources: {members}\n")
    };
    assert_eq!(found(&set("'a', 'b'"), "pcs-set-order-lost"), ["Set Constraint: o"]);
    assert_eq!(found(&set("'b', 'a'"), "pcs-set-order-lost"), [""; 0]);
    let range = "Location Constraints:\n Resource: a\n  Constraint: l\n   Rule: score=1\n    Expression: date in_range 2030-01-01\n";
    assert_eq!(found(range, "pcs-range-ambiguous").len(), 1);
}

#[test]
fn older_listings_leave_values_unquoted() {
    let text = "Location Constraints:\n Resource: a\n  Constraint (expired): l\n   Rule: score=1\n    \
                Expression: date lt 2020-01-01 10:00:00 +01:00 (id:d)\n    Expression: site eq string far east\n\
                Node Utilization:\n hazel: site=far east cpu=4\n";
    let rule = "rule score=1 [date_expression end=2020-01-01 10:00:00 +01:00 operation=lt, \
                expression attribute=site operation=eq type=string value=far east]";
    assert_eq!(section(text, "constraints"), [format!("rsc_location rsc=a [{rule}]")]);
    assert_eq!(
        section(text, "nodes"),
        ["node uname=hazel [utilization [nvpair name=cpu value=4, nvpair name=site value=far east]]"]
    );
}

#[test]
fn newer_listings_join_an_offset_to_its_time() {
    let text = "Location Constraints:\n resource 'a'\n  Rules:\n   Rule: score=1\n    Expression: date lt 2030-01-01T10:00:00+01:00\n";
    assert!(section(text, "constraints")[0].contains("end=2030-01-01T10:00:00 +01:00"));
}

#[test]
fn crmsh_sets_change_with_brackets_and_roles() {
    let members = |id: &str| format!("[resource_ref id={id}]");
    assert_eq!(
        section("colocation c inf: a:Master (b) [ c sequential=true ] node-attribute=site", "constraints"),
        [format!(
            "rsc_colocation node-attribute=site score=INFINITY [resource_set role=Promoted {}, resource_set sequential=false {}, \
             resource_set require-all=false sequential=true {}]",
            members("a"),
            members("b"),
            members("c")
        )]
    );
    assert!(section("order o inf: _rsc_set_ a b", "constraints")[0].contains("resource_set"));
}

#[test]
fn crmsh_references_may_name_the_holder() {
    let document = read("primitive a Dummy meta priority=1\nprimitive b Dummy meta $id-ref=a\n");
    let sets: Vec<&Element> = document.root.descendants().filter(|set| set.name == "meta_attributes").collect();
    assert_eq!(sets[1].get("id-ref"), Some(sets[0].id()));
}

#[test]
fn crmsh_may_hold_xml() {
    let text = "primitive a lsb:a\nxml <group id=\"g\"> \\\n  <primitive id=\"a\" class=\"lsb\" type=\"a\"/> \\\n</group>\n\
                xml <meta_attributes id=\"d\"><nvpair id=\"t\" name=\"timeout\" value=\"9\"/></meta_attributes>\n";
    assert_eq!(section(text, "resources"), ["group id=g [primitive class=lsb id=a type=a]"]);
    assert_eq!(section(text, "op_defaults"), ["meta nvpair name=timeout value=9"]);
    assert_eq!(found(text, "defaults-guessed").len(), 1);
}

#[test]
fn later_commands_undo_earlier_ones() {
    let detour = "pcs resource create spare Dummy clone\npcs constraint order spare-clone then shop\npcs resource delete spare\n\
                  pcs resource disable report\npcs resource enable report\npcs resource ban report hazel\n\
                  pcs resource clear report\npcs constraint location shop avoids hazel\n\
                  pcs constraint location shop prefers hazel=100\npcs constraint order shop then report\n\
                  pcs constraint remove order-shop-report-mandatory > /dev/null 2>&1\n\
                  pcs constraint colocation add report with shop -5\npcs constraint colocation remove report shop\n";
    let text = format!("{COMMANDS}{detour}");
    assert_eq!(found(&text, "unread-line"), [""; 0]);
    assert_eq!(whole(&text), whole(CIB));
}

#[test]
fn the_old_clone_flag_takes_the_options_after_it() {
    let create =
        |clone: &str| section(&format!("pcs resource create a ping dampen=5 {clone} interleave=true"), "resources");
    assert_eq!(create("--clone"), create("clone"));
}

#[test]
fn pcs_joins_expressions_from_the_left() {
    let rule = |text: &str| section(&format!("pcs constraint location r rule {text}"), "constraints");
    assert_eq!(rule("defined a or defined b and defined c"), rule("'(defined a or defined b) and defined c'"));
    assert_ne!(rule("defined a or defined b and defined c"), rule("'defined a or (defined b and defined c)'"));
}

#[test]
fn a_shell_variable_is_named() {
    assert_eq!(found("pcs resource create a IPaddr2 ip=$VIP note='$5'", "shell-expansion"), ["$VIP"]);
}

#[test]
fn words_and_nesting_are_limited() {
    let refusal = |text: String| try_read(&text).err().map(|refusal| refusal.code);
    for (start, limit) in [("role r", limits::TEXT_WORDS), ("pcs alert create", limits::COMMAND_WORDS)] {
        let of_words = |count: usize| format!("{start}{}", " a=b".repeat(count - start.split(' ').count()));
        assert_eq!(refusal(of_words(limit.most)), None);
        assert_eq!(refusal(of_words(limit.most + 1)), Some(limits::CODE));
    }
    let nested = |levels: usize| {
        format!("pcs constraint location r rule {}defined a{}", "\\( ".repeat(levels - 1), " \\)".repeat(levels - 1))
    };
    assert_eq!(found(&nested(limits::NESTING.most), "unread-line").len(), 0);
    assert_eq!(found(&nested(limits::NESTING.most + 1), "unread-line").len(), 1);
}

#[test]
fn shuffled_words_never_panic_or_leave_the_text() {
    let mut dice = Rng::with_seed(7);
    let odd = ["\"", "'", "\\", "(", ")", "é", "=", ":", "\n", "#", "$", "xml <", "  "];
    for text in FORMS.iter().cycle().take(100) {
        let mut words: Vec<String> = text.split(' ').map(String::from).collect();
        for _ in 0..8 {
            let (a, b) = (dice.usize(..words.len()), dice.usize(..words.len()));
            words.swap(a, b);
            let at = dice.usize(..2) * words[a].len();
            words[a].insert_str(at, odd[dice.usize(..odd.len())]);
        }
        crate::fuzzing::input(words.join(" ").as_bytes());
    }
}

#[test]
fn a_listing_replaces_the_commands_before_it() {
    let listing = "node 1: hazel\nprimitive a Dummy \\\n\tparams x=2\nlocation l a 5: hazel\n";
    for (prompt, show) in [("$ crm configure", "show"), ("# crm configure", "show"), ("crm(live)configure#", "show")] {
        let commands = ["primitive a Dummy params x=1", "location l a 9: hazel", show];
        let session = commands.map(|command| format!("{prompt} {command}\n")).concat() + listing;
        assert_eq!(whole(&session), whole(listing), "{session}");
        let one = format!("{prompt} primitive a Dummy\n");
        assert_eq!((whole(&one), found(&one, "unread-line")), (whole("primitive a Dummy"), vec![]));
    }
}

#[test]
fn a_resource_that_is_defined_twice_is_refused_with_both_lines() {
    let text = "Here it is.\n\nprimitive a Dummy\n\nprimitive a Delay\n";
    let mut files = report::Locator::default();
    files.add("input", text.to_owned());
    let refusal = files.finding(&try_read(text).unwrap_err());
    assert_eq!((refusal.code, refusal.place.unwrap().line), ("defined-twice", 5));
    assert_eq!(refusal.message, "a is defined twice, here and on line 3 of this file");
}

#[test]
fn commands_may_take_away_members_and_operations() {
    let start = "pcs resource create a Dummy\npcs resource create b Dummy\n";
    for (detour, direct) in [
        ("pcs resource group add g a b; pcs resource group remove g a", "pcs resource group add g b"),
        ("pcs resource group add g a; pcs constraint order g then b; pcs resource ungroup g", ""),
        (
            "pcs resource op remove a monitor interval=10s; pcs resource op add a monitor interval=5",
            "pcs resource update a op monitor interval=5",
        ),
        ("pcs cluster node add hazel,hazel-ring1", "pcs cluster node add hazel"),
        ("pcs property set --node hazel site=east", "pcs node attribute hazel site=east"),
        ("pcs cluster stop --all; pcs stonith sbd status", ""),
    ] {
        let text = format!("{start}{detour}");
        assert_eq!((whole(&text), found(&text, "unread-line")), (whole(&format!("{start}{direct}")), vec![]));
    }
    assert_eq!(found(&format!("{start}pcs cluster stop hazel"), "node-taken-down").len(), 1);
}

#[test]
fn only_a_member_can_leave_a_group() {
    let start = "pcs resource create a Dummy --group g\npcs resource create b Dummy --group g\n";
    let text = format!("{start}pcs resource group remove g a c\n");
    assert_eq!((whole(&text), found(&text, "unread-line").len()), (whole(start), 1));
}

#[test]
fn only_a_definition_of_the_same_kind_replaces_a_command() {
    let commands = "crm configure primitive a Dummy\ncrm configure primitive b Dummy\ncrm configure group g a\n";
    for later in ["monitor a 30s", "modgroup g add b", "node a:remote"] {
        assert_eq!(whole(&format!("{commands}{later}\n")), whole(&format!("{commands}crm configure {later}\n")));
    }
    let listing = "primitive a Dummy op monitor interval=30s\nclone c a meta promotable=true\n";
    assert_eq!(whole(&format!("crm configure monitor a 30s\ncrm configure ms c a\n{listing}")), whole(listing));
}
