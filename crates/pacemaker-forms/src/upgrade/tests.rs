use base::span::FileId;
use input::xml;

use super::*;
use base::release::Release;

/// The elements without their ids, on one line.
fn outline(element: &Element) -> String {
    let attributes = element.attributes.iter().filter(|attribute| attribute.name != "id");
    let attributes: String = attributes.map(|attribute| format!(" {}={}", attribute.name, attribute.value)).collect();
    let children: String = element.children.iter().map(outline).collect();
    format!("({}{attributes}{children})", element.name)
}

fn upgraded(configuration: &str, section: &str, release: Release) -> (String, Vec<&'static str>) {
    let mut cib = xml::parse(&format!("<cib><configuration>{configuration}</configuration></cib>"), FileId(0)).unwrap();
    let codes = upgrade(&mut cib, Behaviours::of(release)).iter().map(|diagnostic| diagnostic.code).collect();
    let section = cib.child("configuration").unwrap().child(section).unwrap();
    assert!(section.children.iter().flat_map(Element::descendants).all(|element| !element.span.is_nowhere()));
    (section.children.iter().map(outline).collect(), codes)
}

fn current(configuration: &str, section: &str) -> String {
    upgraded(configuration, section, Release::V3_0).0
}

#[test]
fn old_options_become_defaults_unless_those_are_set() {
    let old = "<crm_config><cluster_property_set id='o'>
        <nvpair id='a' name='default_resource_stickiness' value='5'/><nvpair id='b' name='is-managed-default' value='false'/>
        <nvpair id='c' name='default-resource-failure-stickiness' value='-INFINITY'/>
        <nvpair id='d' name='stonith_action' value='poweroff'/><nvpair id='e' name='unset'/>
        </cluster_property_set></crm_config>
        <rsc_defaults><meta_attributes id='m'><nvpair id='f' name='is-managed' value='true'/></meta_attributes></rsc_defaults>";
    assert_eq!(current(old, "crm_config"), "(cluster_property_set(nvpair name=stonith-action value=off))");
    assert_eq!(
        current(old, "rsc_defaults"),
        "(meta_attributes(nvpair name=is-managed value=true)(nvpair name=resource-stickiness value=5)\
         (nvpair name=migration-threshold value=1))"
    );
}

#[test]
fn a_requirement_may_be_in_a_set_that_an_operation_shares() {
    let set = "<meta_attributes id='m'><nvpair id='n' name='requires' value='nothing'/></meta_attributes>";
    let reference = "<meta_attributes id-ref='m'/>";
    let primitive = |id: &str, own: &str, (action, of_operation): (&str, &str)| {
        format!(
            "<primitive id='{id}'>{own}<operations><op id='{id}o' name='{action}'>{of_operation}</op></operations></primitive>"
        )
    };
    let requires = "(meta_attributes(nvpair name=requires value=nothing))";
    let shared = primitive("a", reference, ("monitor", set)) + &primitive("b", "", ("start", reference));
    assert_eq!(
        current(&format!("<resources>{shared}</resources>"), "resources"),
        format!(
            "(primitive(meta_attributes id-ref=m)(operations(op name=monitor{requires})))\
             (primitive(operations(op name=start(meta_attributes id-ref=m))){requires})"
        )
    );
}

#[test]
fn a_master_is_a_promotable_clone_and_its_start_gives_its_requirement() {
    let old = "<resources><master id='m'><primitive id='p'><operations>
        <op id='a' name='start' requires='nothing'/>
        <op id='b' name='monitor' role='Slave' requires='quorum'>
          <instance_attributes id='i'><nvpair id='t' name='timeout' value='9'/></instance_attributes></op>
        </operations></primitive></master></resources>";
    assert_eq!(
        current(old, "resources"),
        "(clone(meta_attributes score=INFINITY(nvpair name=promotable value=true))(primitive(operations(op name=start)\
         (op name=monitor role=Unpromoted(instance_attributes)(meta_attributes(nvpair name=timeout value=9))))\
         (meta_attributes(nvpair name=requires value=nothing))))"
    );
}

#[test]
fn normal_nodes_are_members_and_ping_nodes_run_nothing() {
    let old = "<nodes><node id='1' uname='a' type='normal'/><node id='2' uname='b' type='ping'/></nodes>";
    assert_eq!(current(old, "nodes"), "(node uname=a type=member)(node uname=b type=member)");
    assert_eq!(
        current(old, "constraints"),
        "(rsc_location rsc-pattern=.* node=b score=-INFINITY resource-discovery=never)"
    );
}

#[test]
fn each_rule_of_a_location_stands_alone() {
    let old = "<constraints><rsc_location id='l' rsc='r'><rule id='a' score='1' role='master'/><rule id='b' score='2'/>
        </rsc_location></constraints>";
    assert_eq!(
        current(old, "constraints"),
        "(rsc_location rsc=r(rule score=1 role=Promoted))(rsc_location rsc=r(rule score=2))"
    );
}

#[test]
fn a_location_with_a_lifetime_is_one_rule_until_release_3_loses_it() {
    let old = "<constraints><rsc_location id='l' rsc='r' node='a' score='-INFINITY'>
        <lifetime><rule id='t'><date_expression id='d' operation='lt' end='2030-01-01'/></rule></lifetime>
        </rsc_location></constraints>";
    assert_eq!(current(old, "constraints"), "");
    let (constraints, codes) = upgraded(old, "constraints", Release::V2_1);
    assert_eq!(
        constraints,
        "(rsc_location rsc=r(rule score=-INFINITY(expression value=a attribute=#uname operation=eq)\
         (rule boolean-op=or(rule(date_expression operation=lt end=2030-01-01)))))"
    );
    assert_eq!(codes, ["lifetime-lost"]);
}

#[test]
fn only_release_3_removes_nagios_with_its_constraints() {
    let old = "<resources><group id='g'><primitive id='n' class='nagios'>
        <meta_attributes id='shared'><nvpair id='v' name='priority' value='3'/></meta_attributes></primitive></group>
        <primitive id='p'><meta_attributes id-ref='shared'/></primitive></resources>
        <constraints><rsc_order id='o' first='g' then='p'/></constraints>";
    assert_eq!(current(old, "resources"), "(primitive(meta_attributes(nvpair name=priority value=3)))");
    assert_eq!(upgraded(old, "constraints", Release::V3_0), (String::new(), vec!["removed-in-3-0"]));
    assert_eq!(
        upgraded(old, "constraints", Release::V2_1),
        ("(rsc_order first=g then=p)".into(), vec!["removed-in-3-0"])
    );
}

#[test]
fn a_reference_may_rename_a_value() {
    let old = "<resources><primitive id='p'><instance_attributes id='i'>
        <nvpair id='v' name='ip' value='x'/><nvpair id-ref='v' name='host'/></instance_attributes></primitive></resources>";
    assert_eq!(
        current(old, "resources"),
        "(primitive(instance_attributes(nvpair name=ip value=x)(nvpair name=host value=x)))"
    );
}

#[test]
fn old_names_mean_nothing_from_schema_3_on() {
    let old = "<cib validate-with='pacemaker-3.2'><configuration><crm_config><cluster_property_set id='o'>
        <nvpair id='a' name='default-resource-stickiness' value='5'/></cluster_property_set></crm_config></configuration></cib>";
    let mut cib = xml::parse(old, FileId(0)).unwrap();
    upgrade(&mut cib, Behaviours::default());
    assert!(cib.children[0].child("rsc_defaults").is_none());
}

#[test]
fn failure_stickiness_is_converted_only_along_with_something_else() {
    let resources = "<resources><primitive id='p'><meta_attributes id='m'>
        <nvpair id='v' name='resource-failure-stickiness' value='-INFINITY'/></meta_attributes></primitive></resources>";
    assert!(current(resources, "resources").contains("resource-failure-stickiness"));
    let with_old_node = format!("<nodes><node id='1' uname='a' type='normal'/></nodes>{resources}");
    assert_eq!(
        current(&with_old_node, "resources"),
        "(primitive(meta_attributes(nvpair name=migration-threshold value=1)))"
    );
}
