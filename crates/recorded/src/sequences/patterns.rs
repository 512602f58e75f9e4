//! The commands that sequences are made of. `{a|b}` is a choice, and `<kind>` a name. `<cloned>` and `<gone>` write
//! nothing: they note that the command's first name now has a clone, or is deleted.

pub(super) struct Patterns {
    pub primitives: &'static [&'static str],
    pub structure: &'static [&'static str],
    pub changes: &'static [&'static str],
}

pub(super) const PCS: Patterns = Patterns {
    primitives: &[
        "pcs resource create <new plain> ocf:pacemaker:Dummy",
        "pcs resource create <new plain> ocf:pacemaker:Dummy {|op monitor interval=30s|fake=1} {|--disabled|}",
        "pcs resource create <new plain> ocf:pacemaker:Dummy meta {priority=5|resource-stickiness=30|is-managed=false}",
        "pcs resource create <new plain> ocf:pacemaker:Dummy --group {<new group>|<group>} {||--disabled}",
        "pcs resource create <new plain> ocf:pacemaker:Dummy --group <group> {|--before <primitive>|--after <primitive>}",
        "pcs resource create <new plain> ocf:pacemaker:Dummy clone<cloned> {|interleave=true|clone-max=2|--disabled}",
        "pcs resource create <new stateful> ocf:pacemaker:Stateful",
        "pcs resource create <new stateful> ocf:pacemaker:Stateful promotable{<cloned>| <new clone>} \
         {|promoted-max=2|meta clone-max=2|notify=true}",
    ],
    structure: &[
        "pcs constraint location <resource> {prefers|avoids} {<node>|<node>=<score>|<node>=30 <node>=60}",
        "pcs constraint location add <new constraint> <resource> <node> <score> {|resource-discovery=never|--force}",
        "pcs constraint location <resource> rule {|constraint-id=<new constraint>} {||role=Promoted} score=<score> \
         {'#uname' eq <node>|not_defined site|site ne east or '#uname' eq <node>}",
        "pcs constraint colocation add <resource> with <resource> {|<score>} {|id=<new constraint>|--force}",
        "pcs constraint colocation add {<resource> with Promoted <clone>|master <clone> with <resource>} {|<score>}",
        "pcs constraint colocation set <resource> <resource> {|<resource>|sequential=false set <resource>} \
         {|setoptions score=<score>}",
        "pcs constraint order {|start} <resource> then <resource> {|kind=Optional|symmetrical=false|id=<new constraint>}",
        "pcs constraint order promote <clone> then start <resource>",
        "pcs constraint order set <resource> <resource> {|<resource>|sequential=false set <resource>}",
        "pcs constraint ticket add site <resource> {|loss-policy=stop}",
        "pcs resource group add <new group> <primitive> {|<primitive>}",
        "pcs resource group add <group> <primitive> {|<primitive>|--before <primitive>|--after <primitive>}",
        "pcs resource clone <member>{<cloned>| <new clone>} {|interleave=true|meta clone-max=2|globally-unique=true}",
        "pcs resource {clone|promotable} <member><cloned>",
        "pcs tag create <new tag> <resource> {|<resource>}",
    ],
    changes: &[
        "pcs resource {disable|disable|enable} {<resource>|<resource> <resource>|<tag>|<clone>|<group>}",
        "pcs resource {disable|enable} {<resource>|<tag>}",
        "pcs resource {unmanage|manage} {<resource>|<tag>} {||--monitor}",
        "pcs resource meta <resource> {target-role=Stopped|target-role=|priority=9|resource-stickiness=200|is-managed=false}",
        "pcs resource update <resource> {meta priority=3|meta target-role=Stopped|op monitor interval=5s on-fail=stop}",
        "pcs resource update <clone> {clone-max=1|meta interleave=true|promoted-max=2}",
        "pcs resource op {add <primitive> monitor interval=7s|remove <primitive> monitor}",
        "pcs resource {delete|remove} <resource><gone>",
        "pcs resource delete {<primitive>|<group>|<clone>}<gone>",
        "pcs resource unclone {<clone><gone>|<member>}",
        "pcs resource {ungroup <group><gone>|ungroup <group> <primitive>|group remove <group> <primitive>}",
        "pcs resource {ban|move-with-constraint} <resource> <node> {|||--promoted}",
        "pcs resource clear <resource> {|<node>}",
        "pcs constraint {delete|remove|location delete} <constraint><gone>",
        "pcs constraint remove {location-<resource>-<node>-INFINITY|order-<resource>-<resource>-mandatory|location-<resource>}",
        "pcs constraint {colocation delete <resource> <resource>|order remove <resource>|ticket remove site <resource>}",
        "pcs constraint rule add <constraint> score=<score> '#uname' ne <node>",
        "pcs tag {update <tag> add <resource>|update <tag> remove <resource>|delete <tag><gone>}",
        "pcs node {standby|standby|unstandby|maintenance|unmaintenance} {<node>|<node>|<node>|--all|n9}",
        "pcs node attribute <node> {site=east|site=west|site=|master-s=50}",
        "pcs property set {symmetric-cluster=false|maintenance-mode=true|symmetric-cluster=|placement-strategy=balanced}",
        "pcs {node utilization <node> cpu=2|resource utilization <resource> cpu=1}",
        "pcs resource defaults {update|} {resource-stickiness=100|target-role=Stopped|resource-stickiness=}",
        "pcs {resource create <resource> ocf:pacemaker:Dummy|resource disable missing|constraint order missing then <resource>}",
    ],
};

pub(super) const CRMSH: Patterns = Patterns {
    primitives: &[
        "crm configure primitive <new plain> {Dummy|ocf:pacemaker:Dummy} {|op monitor interval=30s|params fake=1}",
        "crm configure primitive <new plain> ocf:pacemaker:Dummy",
        "crm configure primitive <new plain> ocf:pacemaker:Dummy meta \
         {priority=5|resource-stickiness=30|is-managed=false|target-role=Stopped|target-role=Started}",
        "crm configure primitive <new stateful> ocf:pacemaker:Stateful",
    ],
    structure: &[
        "crm configure location <new constraint> <resource> {<score>|inf|-inf}: <node>",
        "crm configure location <new constraint> <resource> rule {||role=Promoted} <score>: \
         {'#uname' eq <node>|not_defined site|site ne east or '#uname' eq <node>}",
        "crm configure colocation <new constraint> {inf|<score>}: <resource> {<resource>|<resource>|<clone>:Promoted}",
        "crm configure colocation <new constraint> <score>: <resource> {<resource> <resource>|'(' <resource> <resource> ')'}",
        "crm configure order <new constraint> {Mandatory:|Optional:|inf:|0:|} <resource> <resource> {||symmetrical=false}",
        "crm configure order <new constraint> Mandatory: {<clone>:promote <resource>:start|<resource> <resource> <resource>}",
        "crm configure rsc_ticket <new constraint> site: <resource>",
        "crm configure group <new group> <primitive> {|<primitive>|<primitive>} {||meta target-role=Stopped}",
        "crm configure group <new group> <primitive> <primitive>",
        "crm configure clone <new clone> <member> {||meta interleave=false|meta clone-max=2|meta promotable=true}",
        "crm configure {clone|clone|ms} <new clone> <member>",
        "crm configure tag <new tag>{:|} <resource> {|<resource>}",
    ],
    changes: &[
        "crm resource {stop|stop|start} {<resource>|<resource> <resource>|<tag>|<clone>|<group>}",
        "crm {|-F} resource {stop|start} {<resource>|<tag>}",
        "crm resource {unmanage|manage|maintenance} {<resource>|<tag>}",
        "crm resource meta <resource> {set target-role Stopped|delete target-role|set priority 9|set resource-stickiness 200}",
        "crm resource {promote|demote} <clone>",
        "crm resource {param <primitive> set fake 2|utilization <primitive> set cpu 1}",
        "crm resource {ban|move|migrate} <resource> <node>",
        "crm resource {clear|unmove} <resource>",
        "crm configure delete <resource><gone>",
        "crm configure delete {<primitive>|<group>|<clone>}<gone>",
        "crm configure delete {<constraint>|<tag>|<resource> <resource>}<gone>",
        "crm configure rename {<primitive> <new plain>|<group> <new group>|<clone> <new clone>}<gone>",
        "crm configure modgroup <group> {add <primitive>|add <primitive> before <primitive>|remove <primitive>}",
        "crm configure {monitor <primitive> 30s|set <resource>.priority 1|set <resource>.target-role Started}",
        "crm node {maintenance|ready} <node>",
        "crm node {attribute <node> set standby on|attribute <node> set site east|attribute <node> delete site\
         |utilization <node> set cpu 2}",
        "crm configure property {symmetric-cluster=false|maintenance-mode=true|symmetric-cluster=true|placement-strategy=balanced}",
        "crm configure rsc_defaults {resource-stickiness=100|target-role=Stopped|resource-stickiness=0}",
        "crm {configure primitive <resource> Dummy|resource stop missing|configure delete missing\
         |configure order <new constraint><gone> Mandatory: missing <resource>|resource move <resource> n9}",
    ],
};

/// Pacemaker's own tools, which scripts for either shell use.
pub(super) const PACEMAKER: &[&str] = &[
    "crm_resource --meta -r <resource> {-p target-role -v Stopped|--set-parameter priority --parameter-value 4|-d target-role}",
    "crm_resource {--move|--ban|-M|-B} --resource <resource> {--node|-N} <node>",
    "crm_resource {--clear|-U} -r <resource> {|-N <node>}",
    "crm_attribute {--node|-N} <node> {--name site --update east|-n standby -v on|-n master-t -D}",
    "crm_attribute {|--type crm_config} --name symmetric-cluster {--update=false|--delete}",
];
