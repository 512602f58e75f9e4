use base::diagnostic::Diagnostic;
use base::limits;
use base::span::{FileId, Span};
use fastrand::Rng;
use input::xml;
use pacemaker_cib::attributes::Attributes;
use pacemaker_cib::behaviour::Behaviours;
use pacemaker_cib::references::References;
use pacemaker_cib::rules::*;
use pacemaker_cib::time::{Clock, HOUR, NextChange, TimeZone};
use report::Release;
use strum::VariantArray;

/// Reads the first of the rules.
fn read(rules: &str, release: Release) -> (Rule, Vec<&'static str>) {
    let root = xml::parse(&format!("<all>{rules}</all>"), FileId(0)).unwrap();
    let mut diagnostics: Vec<Diagnostic> = Vec::new();
    let references = References::new(&root);
    let rule = Rule::read(&root.children[0], &references, Behaviours::of(release), &mut diagnostics);
    diagnostics.extend(references.verdict().err());
    (rule, diagnostics.iter().map(|diagnostic| diagnostic.code).collect())
}

fn rule(op: &str, expressions: &str) -> Rule {
    read(&format!("<rule id='r' boolean-op='{op}'>{expressions}</rule>"), Release::V3_0).0
}

fn clock(time: &str) -> Clock {
    Clock::parse(time, Some(TimeZone::parse("Europe/Berlin").unwrap())).unwrap()
}

fn node(value: &str) -> Attributes {
    let mut node = Attributes::default();
    node.set("a", value, Span::NOWHERE);
    node
}

fn holds_on(rule: &Rule, node: &Attributes) -> bool {
    rule.holds(&Context { node: Some(node), ..Context::new(&clock("2025-03-12 12:00")) }, &mut NextChange::default())
}

fn spec(fields: &str) -> String {
    format!("<date_expression operation='date_spec'><date_spec {fields}/></date_expression>")
}

/// Each order is the one that crm_simulate 2.0.5, 2.1.5 and 3.0 gave.
#[test]
fn numbers_compare_as_doubles_and_out_of_range_as_text() {
    let cases = [
        ("0.10000000000000001", "eq", "0.1"),
        ("0.30000000000000004", "gt", "0.3"),
        ("9007199254740993.0000000001", "gt", "9007199254740992.0"),
        ("1.00000000000000011102230246251565404236316680908203126", "gt", "1.0"),
        ("1.00000000000000011102230246251565404236316680908203125", "eq", "1.0"),
        ("8.98846567431158e307", "eq", "8988465674311580e292"),
        ("1e-999", "gt", "0.5"),
        ("1e-310", "gt", "0.5"),
        ("-0.0", "lt", "0"),
        ("+0", "lt", "-1"),
        ("0e5", "gt", "0.0"),
        ("0.0", "eq", "0"),
        ("nan", "eq", "1"),
        ("0x1.8p1", "eq", "3"),
        ("0x", "gt", "-1"),
        ("0x20000000000001", "eq", "0x20000000000000"),
        ("1e999", "lt", "2"),
        ("inf", "lt", "z"),
        ("infinity", "gt", "1e308"),
        ("0x.8", "eq", "0.5"),
    ];
    for (value, order, reference) in cases {
        for operation in ["lt", "eq", "gt"] {
            let test = format!("<expression attribute='a' type='number' operation='{operation}' value='{reference}'/>");
            assert_eq!(holds_on(&rule("and", &test), &node(value)), operation == order, "{value} {test}");
        }
    }
}

#[test]
fn the_type_of_a_comparison_follows_its_operation_and_values() {
    let cases = [
        ("10", "operation='gt' value='9'", true),
        ("10", "operation='gt' value='9' type='string'", false),
        ("010", "operation='eq' value='10'", false),
        ("1.5", "operation='gt' value='1'", true),
        ("1.5", "operation='gt' value='1' type='integer'", false),
        ("1.10", "operation='gt' value='1.9' type='version'", true),
        ("high", "operation='gt' value='5'", true),
        ("EAST", "operation='eq' value='east'", true),
    ];
    for (value, test, expected) in cases {
        assert_eq!(
            holds_on(&rule("and", &format!("<expression attribute='a' {test}/>")), &node(value)),
            expected,
            "{value} {test}"
        );
    }
}

#[test]
fn an_unset_attribute_is_unequal_and_neither_less_nor_more() {
    let holds =
        |op| holds_on(&rule("and", &format!("<expression attribute='b' operation='{op}' value='1'/>")), &node("1"));
    assert_eq!(["eq", "ne", "lt", "gte"].map(holds), [false, true, false, false]);
}

#[test]
fn the_resource_and_operation_are_tested_only_where_known() {
    let rule = rule(
        "and",
        "<rsc_expression class='ocf' type='Dummy'/><op_expression name='monitor' interval='1m'/>\
         <expression attribute='a' operation='eq' value='a' value-source='param'/>",
    );
    let (clock, node) = (Clock::default(), node("x"));
    let full = Context {
        node: Some(&node),
        parameters: Some(&node),
        agent: Some(&pacemaker_cib::cib::Agent::ocf("heartbeat", "Dummy")),
        operation: Some(("monitor", 60_000)),
        ..Context::new(&clock)
    };
    let others = [
        Context { agent: None, ..full },
        Context { operation: Some(("monitor", 0)), ..full },
        Context { parameters: None, ..full },
    ];
    assert!(rule.trace(&full).holds);
    assert_eq!(others.map(|context| rule.trace(&context).holds), [false; 3]);
}

#[test]
fn faults_that_fail_3_0_are_overlooked_by_2_1() {
    let faulty = [
        "<rule boolean-op='xor'><expression attribute='a' operation='defined'/></rule>",
        "<rule><expression attribute='a' operation='defined' value='1'/></rule>",
        "<rule><date_expression start='2020-01-01' end='soon'/></rule>",
        &format!("<rule>{}</rule>", spec("hours='1,2'")),
    ];
    for text in faulty {
        let ((old, warnings), (new, errors)) = (read(text, Release::V2_1), read(text, Release::V3_0));
        assert_eq!((holds_on(&old, &node("1")), warnings), (true, vec!["rule-fails-in-3"]));
        assert!(!holds_on(&new, &node("1")) && errors[0].starts_with("invalid-"));
    }
}

#[test]
fn only_2_1_looks_at_the_moon_and_fails_an_empty_or() {
    let new_moon = format!("<rule>{}</rule>", spec("moon='0'"));
    for text in [&new_moon, "<rule boolean-op='or'/>"] {
        assert_eq!(
            [Release::V2_1, Release::V3_0].map(|release| holds_on(&read(text, release).0, &node(""))),
            [false, true]
        );
    }
}

#[test]
fn an_offset_without_a_space_counts_only_in_3_0() {
    let judge = |end: &str, release| {
        let (rule, codes) = read(&format!("<rule><date_expression operation='lt' end='{end}'/></rule>"), release);
        (holds_on(&rule, &node("")), codes)
    };
    assert_eq!(judge("2025-03-12T11:00:00-05:00", Release::V3_0), (true, vec!["date-offset-overlooked"]));
    assert_eq!(judge("2025-03-12T11:00:00-05:00", Release::V2_1), (false, vec!["date-offset-overlooked"]));
    assert_eq!(judge("2025-03-12T11:00:00 -05:00", Release::V2_1), (true, vec![]));
}

#[test]
fn a_range_includes_both_ends_and_notes_the_next() {
    let rule = rule("and", "<date_expression start='2025-03-01 10:00:00'><duration hours='1'/></date_expression>");
    let judge = |time: &str| {
        let mut next = NextChange::default();
        (rule.holds(&Context::new(&clock(&format!("2025-03-01 {time}"))), &mut next), next.get())
    };
    let (start, over) = (clock("2025-03-01 10:00:00").now, clock("2025-03-01 11:00:01").now);
    let expected = [(false, Some(start)), (true, Some(over)), (true, Some(over)), (false, None)];
    assert_eq!(["09:59:59", "10:00:00", "11:00:00", "11:00:01"].map(judge), expected);
}

#[test]
fn the_next_change_is_a_real_one() {
    let next = |op, expressions: &str| rule(op, expressions).next_change(&clock("2025-03-28 18:00"));
    let at = |time| Some(clock(time).now);
    assert_eq!(next("and", &spec("hours='9-16' weekdays='1-5'")), at("2025-03-31 09:00"));
    assert_eq!(next("or", &(spec("hours='0-19'") + &spec("hours='20-22'"))), at("2025-03-28 23:00"));
    assert_eq!(next("and", &spec("hours='2' weekdays='7'")), at("2025-04-06 02:00"));
    assert_eq!(next("and", &spec("years='2400' months='2' monthdays='29'")), at("2400-02-29 00:00"));
    assert_eq!(next("and", &spec("months='2' monthdays='30'")), None);
    assert_eq!(next("and", &spec("hours='22-6'")), None);
    assert_eq!(
        next("and", &(spec("hours='9'") + "<expression attribute='a' operation='defined'/>")),
        at("2025-03-29 09:00")
    );
}

#[test]
fn no_change_is_missed_before_the_next() {
    let mut dice = Rng::with_seed(11);
    for _ in 0..60 {
        let mut random = || {
            let field = Field::VARIANTS[2 + dice.usize(..7)];
            let low = dice.usize(..field.limits().1 as usize);
            spec(&format!("{}='{low}-{}'", field.as_ref(), low + dice.usize(..12)))
        };
        let inner = format!("<rule boolean-op='or'>{}{}</rule>", random(), random());
        let rule = rule("and", &(random() + &inner));
        let start = clock("2025-03-20 00:00");
        let holds = |now| rule.holds(&Context::new(&start.at(now)), &mut NextChange::default());
        let horizon = start.now.plus(500 * HOUR);
        let stepped = (1..500).map(|hours| start.now.plus(hours * HOUR)).find(|now| holds(*now) != holds(start.now));
        assert_eq!(rule.next_change(&start).filter(|next| *next < horizon), stepped, "{}", rule.describe(&start));
    }
}

#[test]
fn a_trace_names_the_expressions_that_decide() {
    let rule = rule(
        "and",
        &(spec("weekdays='6-7'")
            + "<expression attribute='a' operation='lte' value='0'/><expression attribute='a' operation='defined'/>"),
    );
    let (clock, node) = (clock("2025-03-12 12:00"), node("100"));
    let trace = rule.trace(&Context { node: Some(&node), ..Context::new(&clock) });
    assert_eq!(trace.sentence, "Rule r does not hold: it needs all of its 3 conditions, and meets 1.");
    assert_eq!(
        trace.deciding().iter().map(|part| part.sentence.as_str()).collect::<Vec<_>>(),
        [
            "False that the time is within weekdays 6-7: it is 2025-03-12 12:00:00 +01:00, and 3 is outside weekdays 6-7.",
            "False that a is at most 0: here it is 100."
        ]
    );
    assert_eq!(trace.next_change, None);
}

#[test]
fn a_circular_or_dangling_reference_never_holds() {
    for (text, code) in
        [("<rule id='a'><rule id-ref='a'/></rule>", "invalid-rule"), ("<rule id-ref='a'/>", "dangling-reference")]
    {
        let (rule, codes) = read(text, Release::V3_0);
        assert_eq!((holds_on(&rule, &node("")), codes), (false, vec![code]));
    }
}

#[test]
fn references_are_limited_in_depth_and_number() {
    let chain = |length: usize, copies: usize| {
        let link =
            |n: usize| format!("<rule id='r{n}'>{}</rule>", format!("<rule id-ref='r{}'/>", n + 1).repeat(copies));
        read(&format!("{}<rule id='r{length}'/>", (1..length).map(link).collect::<String>()), Release::V3_0).1
    };
    assert_eq!(chain(limits::NESTING.most, 1), [""; 0]);
    assert_eq!(chain(limits::NESTING.most + 1, 1), [limits::CODE]);
    assert_eq!(chain(60, 2), [limits::CODE]);
}
