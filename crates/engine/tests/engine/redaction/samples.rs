//! A sample of each form, with a mark in every position of a value.

use crate::pastes::NODE_LS;

/// In the samples, `§` is a private word, `¶` one or more of them, and `¤` a key that placement compares, the same
/// all over, as `£` is not. `©` is a value that the policy names, and `@@` any name of the user's choosing.
pub const CIB: &str = r#"<?xml version="1.0"?>
<!-- ¶ -->
<cib validate-with="pacemaker-3.9" crm_feature_set="3.19.0" have-quorum="1" dc-uuid="1" update-user="§">
  <configuration>
    <crm_config><cluster_property_set id="o"><nvpair id="o1" name="@@" value="¶"/>
      <nvpair id="o2" name="cluster-name" value="©"/></cluster_property_set></crm_config>
    <nodes>
      <node id="1" uname="a" description="¶"><instance_attributes id="n"><nvpair id="n1" name="@@" value="¶"/>
        <nvpair id="n2" name="seal" value="¤"/><nvpair id="n3" name="site" value="©"/>
        <nvpair id="n4" name="flag" value="§"/></instance_attributes></node>
      <node id="2" uname="b"><instance_attributes id="m"><nvpair id="m1" name="seal" value="£"/></instance_attributes></node>
    </nodes>
    <resources>
      <primitive id="fence" class="stonith" type="fence_ipmilan"><instance_attributes id="f">
        <nvpair id="f1" name="@@" value="¶"/><nvpair id="f2" name="pcmk_host_list" value="a b ©"/></instance_attributes></primitive>
      <primitive id="r" class="ocf" provider="heartbeat" type="Dummy" description='¶' @@="§">
        <!-- <nvpair name="old" value="§"/> -->
        <instance_attributes id="p"><nvpair id="p1" name="@@" value="¶"/><nvpair id="p2" name="name" value="&quot;§&amp;§"/></instance_attributes>
        <meta_attributes id="q"><nvpair id="q1" name="@@" value="¶"/></meta_attributes>
        <operations><op id="op" name="monitor" interval="10" @@="§" description="¶">
          <instance_attributes id="s"><nvpair id="s1" name="@@" value="¶"/></instance_attributes></op></operations>
        <![CDATA[¶]]> § <?note § ?>
      </primitive>
      <bundle id="box"><podman image="i" options="-e A=§" run-command="¶" network="§"/>
        <storage><storage-mapping id="d" source-dir="/§" target-dir="/§" options="§"/></storage></bundle>
    </resources>
    <constraints><rsc_location id="l" rsc="r"><rule id="u" score="50" boolean-op="and">
      <expression id="e1" attribute="seal" operation="eq" value="¤"/><expression id="e2" attribute="flag" operation="defined"/>
      <expression id="e3" attribute="site" operation="ne" value="west"/></rule></rsc_location></constraints>
    <op_defaults><meta_attributes id="od"><nvpair id="od1" name="@@" value="¶"/></meta_attributes></op_defaults>
    <alerts><alert id="al" path="/§"><recipient id="rc" value="https://h/§"/>
      <instance_attributes id="ai"><nvpair id="ai1" name="@@" value="¶"/></instance_attributes></alert></alerts>
    <acls><acl_role id="ro"><acl_permission id="pe" kind="read" xpath="//§"/></acl_role></acls>
  </configuration>
  <status>
    <node_state id="1" uname="a" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="1"><instance_attributes id="t"><nvpair id="t1" name="@@" value="¶"/></instance_attributes></transient_attributes>
      <lrm id="1"><lrm_resources><lrm_resource id="r" class="ocf" provider="heartbeat" type="Dummy">
        <lrm_rsc_op id="r_last_0" operation="start" operation_key="r_start_0" interval="0" call-id="2" rc-code="1" op-status="0"
          transition-key="1:1:0:x" transition-magic="0:1;1:1:0:x" exit-reason="¶" op-digest="§"/>
      </lrm_resource></lrm_resources></lrm></node_state>
    <node_state id="2" uname="b" in_ccm="true" crmd="online" join="member" expected="member"/>
    <tickets><ticket_state id="tk" granted="true" @@="§"/></tickets>
  </status>
</cib>
"#;

const FRAGMENT: &str = r#"<primitive id="r" class="lsb" type="t" description="¶">
  <instance_attributes id="p"><nvpair id="p1" name="@@" value="¶"/></instance_attributes>
</primitive>
"#;

pub const CRMSH: &str = r#"# ¶
node 1: a description="¶" \
	attributes @@="¶" seal=¤ site=©
node 2: b
primitive r ocf:heartbeat:Dummy description='¶' \
	params @@=§ '@@=¶' @@="§"'¶' @@=§\ § @@="§\"§" § \
	meta @@="¶" \
	op monitor interval=10 @@=§ op_params @@=§ # ¶
primitive broken Dummy params a=§ op
xml <primitive id="x" class="lsb" type="t"><!-- § --><instance_attributes id="i"><nvpair id="j" name="@@" value="¶"/></instance_attributes></primitive>
xml <alert id="hook" path="/§"/>
location l r rule 50: seal eq ¤ and site ne west
alert mail "/§" attributes @@="¶" to "§"
role reader read xpath:"//§"
property stonith-enabled=false @@="¶" cluster-name=©
rsc_defaults @@=§
"#;

const REQUIREMENTS: &str = "# ¶\nr runs # ¶\nr on seal=¤\nr on b\nquorum\n# r on seal=§\n";
const MISTYPED_REQUIREMENTS: &str = "r runs\nr on seal=£\nr rnus ¶\nr on seal != §\nquorum\n§\nr on a\n";

const STATUS: &str = "Cluster Summary:
  * Current DC: a (version 3.0.0) - partition with quorum
WARNING: ¶

Node List:
  * Online: [ a b ]

Full List of Resources:
  * r\t(ocf:heartbeat:Dummy):\t Started a (unmanaged) (¶)
  * ¶

Node Attributes:
  * Node: a:
    * @@    \t: ¶
    * seal    \t: ¤

Failed Resource Actions:
  * r 10s-interval monitor on a returned 'Not running' (¶) at Wed Mar 12 11:46:40 2025
  * r start on b could not be executed (Timed Out: ¶) at Wed Mar 12 11:46:40 2025 after 20s
  * r_stop_0 on b 'error' (1): call=5, status='complete', exitreason='¶', last-rc-change='Wed Mar 12 11:46:40 2025', queued=0ms

Failed Fencing Actions:
  * reboot of b failed (¶): client=§
";

const STATUS_XML: &str = r#"<pacemaker-result api-version="2.30" request="crm_mon §">
  <summary><current_dc present="true" name="a" id="1" with_quorum="true"/><last_change user="§" client="§"/></summary>
  <nodes><node name="a" id="1" online="true" type="member"/><node name="b" id="2" online="true" type="member"/></nodes>
  <resources><resource id="r" resource_agent="ocf:heartbeat:Dummy" role="Started" description="¶"><node name="a" id="1"/></resource></resources>
  <node_attributes><node name="a"><attribute name="@@" value="¶"/></node></node_attributes>
  <failures><failure op_key="r_start_0" node="b" exitreason="¶" exitcode="1" status="complete"/></failures>
  <fence_history><fence_event action="reboot" target="b" client="§" status="failed" exit-reason="¶"/></fence_history>
  <status code="0" message="OK"><errors><error>¶</error></errors></status>
</pacemaker-result>
"#;

const ROLE: &str = r#"# ¶
- name: ¶
  hosts: a b
  vars:
    secret: §
    composed: "§-{{ secret }}"
    unused: [§, {@@: §}]
    vaulted: !vault |
      $ANSIBLE_VAULT;1.1;AES256
      §
    ha_cluster_cluster_name: ©
    ha_cluster_hacluster_password: ¶ # ¶
    ha_cluster_node_options:
      - node_name: a
        pcs_address: §
        attributes: [{attrs: [{name: seal, value: ¤}, {name: @@, value: ¶}]}]
    ha_cluster_resource_primitives:
      - id: r
        agent: ocf:heartbeat:Dummy
        instance_attrs:
          - attrs:
              - {name: @@, value: '¶'}
              - {name: @@, value: "{{ secret }}"}
              - {name: @@, value: "{{ composed }}/§"}
              - {name: @@, value: "{{ vaulted }}"}
              - {name: @@, value: "{{ missing | default('§') }}"}
              - {name: @@, value: "{{ lookup('password', '§') }}"}
          - attrs: [{name: @@, value: §}]
        operations: [{action: monitor, attrs: [{name: @@, value: §}]}]
    ha_cluster_constraints_location:
      - resource: {id: r}
        rule: "seal eq ¤"
    ha_cluster_quorum: {device: {model: net, model_options: [{name: host, value: §}, {name: algorithm, value: lms}]}}
    ha_cluster_alerts: [{id: mail, path: /§, recipients: [{value: §}]}]
  roles: [linux-system-roles.ha_cluster]
"#;

pub const PCS_CONFIG: &str = r#"Cluster Name: orchard
Corosync Nodes:
 a b
Resources:
  Resource: r (class=ocf provider=heartbeat type=Dummy)
    Description: ¶
    Attributes: r-attributes
      @@=§
      "@@=¶"
    Meta Attributes: r-meta
      @@="¶"
    Operations:
      monitor: r-monitor
        interval=10 @@=§
    ¶
  Resource: old (class=lsb type=t)
   Attributes: @@=¶ @@="¶"
   Operations: monitor interval=30s @@=§ (old-monitor)
Node Attributes:
 a: @@=¶ seal=¤ site=©
Location Constraints:
  Resource: r
    Constraint: l
      Rule: boolean-op=and score=50
        Expression: seal eq ¤
        Expression: site ne west
Alerts:
 Alert: hook (path=/§)
  Description: ¶
  Options: @@=§
  Recipients:
   Recipient: to (value=§)
Resources Defaults:
 @@: ¶
Cluster Properties:
 stonith-enabled: false
 @@: ¶
Quorum:
  Options:
    @@: §
"#;

const PCS_COMMANDS: &str = r#"#!/bin/bash
IPMI=§
export OTHER="¶"
echo hacluster:§ | chpasswd
pcs host auth a b -u § -p '¶'
pcs cluster auth a b -p §=§ -u§ --secret=§
pcs cluster setup orchard a addr=§ b transport knet @@=§
pcs property set stonith-enabled=false gone=§ cluster-name=©
pcs property set gone=§ # ¶
pcs resource create r ocf:heartbeat:Dummy twice=§ '@@=¶' @@="§"'§' @@=$IPMI \
    op monitor interval=10 @@=§ meta @@=§ > /tmp/§
pcs resource update r twice="¶"; pcs resource create doomed Dummy @@=§ && echo §
pcs constraint location doomed rule score=5 other eq £
pcs constraint location doomed rule score=5 "other ne £"
pcs resource delete doomed
# pcs resource update r @@=§
pcs node attribute a @@=§ seal=¤ site=©
pcs constraint location r rule score=50 "seal eq ¤ and site ne west"
pcs quorum device add model net host=§ algorithm=lms heuristics exec_a="¶"
pcs quorum update wait_for_all=§
pcs stonith sbd enable device=/dev/§ SBD_OPTS=§
pcs stonith sbd device message /dev/§ a test
pcs alert create path=/§ options @@=§
pcs alert recipient add hook value=§
pcs resource § §
fence_ipmilan -p §
"#;

const COROSYNC: &str = "# ¶
totem {
  cluster_name: §
  # ¶
  key: §
  token: §
  interface {
    bindnetaddr: §
  }
}
nodelist {
  node {
    name: a
    ring0_addr: §
    ring1_addr: §
    nodeid: §
  }
}
quorum {
  two_node: §
  @@: ¶
  § §
  device {
    net {
      host: §
      tie_breaker: §
    }
    heuristics {
      exec_ping: /bin/ping ¶
    }
  }
}
";

const QUORUM_REPORTS: &str = r#"Quorum information
------------------
Date:             ¶
Expected votes:   §
Flags:            Quorate §

Qdevice-net information
QNetd host:	§:5403
Tie-breaker:	¶
  § §
SBD_DEVICE="/dev/§;/dev/§" # ¶
SBD_PACEMAKER=§
SBD_OPTS="¶"
"#;

const GUIDE: &str = r#"#!/bin/bash
KEY='¶'
site=©
HOSTS=(a b)
make() {
  sudo -u § crm configure primitive $1 Dummy params @@="$KEY" @@=§
}
for host in "${HOSTS[@]}"; do
  ssh -i /§ root@$host "crm configure node $host; echo §"
  crm node attribute $host set @@ "¶"
done
make r
crm configure <<EOF
property stonith-enabled=false @@="$KEY"
primitive doomed Dummy params @@=§ § # ¶
location l r rule 50: site eq $site
delete doomed
§ §
EOF
cat > /§/more.crm <<'EOF'
primitive s Dummy params @@="¶"
EOF
mysql -p§ <<EOF
¶
EOF
crm resource param r set twice §
crm resource secret r set key §
crm configure set r.twice §
crm_resource -r r -p twice -v§
crm_resource --resource=r --set-parameter=twice --parameter-value="¶"
crm_attribute --node a --name site --update $site
cibadmin -M -X '<primitive id="r" description="§"/>'
if grep -q § /§; then crm resource meta r set @@ §; fi
"#;

const SESSION: &str = r#"§:~ # crm configure
crm(live/§)configure# primitive r Dummy params @@="¶"
crm(live/§)configure# property stonith-enabled=false cluster-name=©
crm(live/§)resource# param r set @@ §
crm(live/§)node# attribute a set @@ §

1. As §, run `crm resource ban r a` and `crm resource param r set @@ §`.
"#;

const NODES: &str = r#"[{"ID": "n1", "Version": {"Index": 3},
  "Spec": {"Labels": {"@@": "¶", "seal": "¤", "site": "©"}, "Role": "manager", "Availability": "active"},
  "Description": {"Hostname": "a", "Engine": {"Labels": {"@@": "¶"}}, "TLSInfo": {"TrustRoot": "§\n§", "CertIssuerSubject": "§"},
    "Resources": {"GenericResources": [{"NamedResourceSpec": {"Kind": "gpu", "Value": "§"}}]}},
  "Status": {"State": "ready", "Message": "¶"}},
 {"ID": "n2", "Version": {"Index": 3}, "Spec": {"Labels": {"seal": "£"}, "Role": "worker", "Availability": "active"},
  "Description": {"Hostname": "b"}, "Status": {"State": "ready"}}]
"#;

const SERVICES: &str = r#"[{"ID": "s1", "Spec": {"Name": "r", "Labels": {"@@": "¶", "site": "§"},
  "TaskTemplate": {"ContainerSpec": {"Image": "nginx", "Env": ["A=¶", "B=$§"], "Args": ["-p§", "§"], "Command": ["§"], "User": "§",
      "Dir": "/§", "Labels": {"name": "§"}, "Healthcheck": {"Test": ["CMD-SHELL", "¶"]}, "Hosts": ["§"],
      "Mounts": [{"Type": "bind", "Source": "/§", "Target": "/data"},
        {"Type": "volume", "Source": "v", "Target": "/v", "VolumeOptions": {"DriverConfig": {"Options": {"o": "password=§"}}}}]},
    "LogDriver": {"Options": {"@@": "§"}}, "Placement": {"Constraints": ["node.labels.seal==¤", "node.labels.site!=west"]}},
  "Mode": {"Replicated": {"Replicas": 2}}},
  "PreviousSpec": {"TaskTemplate": {"ContainerSpec": {"Env": ["A=§"]}}}, "UpdateStatus": {"Message": "¶"}}]
"#;

const TASKS: &str = r#"ID             NAME      IMAGE   NODE   DESIRED STATE   CURRENT STATE          ERROR
aaaaaaaaaaa1   r.1       nginx   a      Running         Running 2 days ago
aaaaaaaaaaa2   r.2       nginx   a      Shutdown        Failed 5 seconds ago   "starting container failed: ¶"
"#;

const PRETTY: &str = "ID:\t\t\tn1
Labels:
 - @@=¶
 - seal=¤
 - site=©
Hostname:              \ta
Status:
 State:\t\t\tReady
 Message:\t\t¶
 Availability:         \tActive
Engine Version:\t\t28.3.2
Engine Labels:
 - @@=§
TLS Info:
 TrustRoot:
-----BEGIN CERTIFICATE-----
§
-----END CERTIFICATE-----

 Issuer Subject:\t§
";

const PRETTY_SERVICE: &str = "ID:\t\ts1
Name:\t\tr
Labels:
 @@=¶
Service Mode:\tReplicated
UpdateStatus:
 Message:\t¶
Placement:
 Constraints:\t[node.labels.seal == ¤ node.labels.site!=west]
ContainerSpec:
 Image:\t\t©
 Args:\t\t-a §
 Env:\t\tA=¶ B=§
  ¶
  Name: §
 Dir:\t\t/§
SysCtls:
 @@: §
Mounts:
 Target:\t/data
  Source:\t/§
  Type:\t\tbind
Log Driver:
 LogOpts:
  @@:    §
Resources:
Endpoint Mode:\tvip
 Healthcheck:
  Tests:
   Test = ¶
";

const LABELS: &str = r#"$ docker -H § node inspect -f '{{.Description.Hostname}} {{.Spec.Labels}}' $(docker node ls -q) # ¶
a map[@@:¶ seal:¤ site:©]
b {"@@":"¶","seal":"£"}
§ §
"#;

const VOLUMES: &str = r#"[{"Name": "v", "Driver": "csi", "Mountpoint": "/§", "Labels": {"@@": "¶"}, "Options": {"@@": "§"},
  "Status": {"@@": "§"}, "ClusterVolume": {"ID": "v1", "Spec": {"Group": "©", "Secrets": [{"Key": "§", "Secret": "§"}],
    "AccessMode": {"Scope": "multi", "Sharing": "all", "MountVolume": {"MountFlags": ["password=§"]}}, "Availability": "active"},
  "PublishStatus": [{"NodeID": "n1", "PublishContext": {"@@": "§", "name": "§"}}],
  "Info": {"VolumeID": "§", "VolumeContext": {"@@": "¶", "group": "§"}, "AccessibleTopology": [{"Segments": {"@@": "§"}}]}}}]
"#;

const CHANGES: &str = r#"docker service update --env-add A=§ --env-rm B=§ --label-add @@=§ --container-label-add @@=§ --args "¶" r
docker service update r --mount-add type=bind,src=/§,dst=/e --constraint-add node.labels.seal!=£ --health-cmd '¶' # ¶
docker service update --image u:§@registry.test/x --host-add §:§ --user § --log-opt @@=§ --credential-spec file://§ r
docker --context § service scale r=3 > /§
A=§ docker stack deploy --with-registry-auth -c stack.yml shop
docker node promote b && docker login -p §
docker node rm -f b
"#;

const STACK: &str = r#"# ¶
x-env: &env
  A: §
x-unused: {name: §, replicas: §}
x-placed: &placed
  replicas: 2
  placement:
    constraints:
      - node.labels.seal == ¤ # ¶
      - node.labels.site != ${SITE:-west}
services:
  r:
    image: "nginx:${TAG}" # ¶
    environment:
      <<: [*env, {B: §}]
      B: &b ¶
      C: *b
      D: | # §
        ¶
        "§"
      E: '§''§' # §
      F: ${PRIVATE:-§}
      G: db://u:§@${PRIVATE}
      H: ${TAG}
      I: "§
        §"
    # - OLD=§
    command: [§, --@@=§]
    healthcheck: {test: ¶}
    labels: ["@@=¶", site=§]
    user: §
    volumes: ["/§:/data:ro", "v:/v"]
    logging: {options: {@@: §}}
    deploy:
      <<: *placed
      labels:
        @@: '{"password": "§"}'
  env:
    image: !!str &image ©
    restart: >- # §
      always
    environment: [A=§]
    entrypoint: ¶
volumes:
  v:
    driver_opts: {type: cifs, o: "password=§", device: //§/share}
secrets:
  s: {file: ./§}
"#;

const SCRIPT: &str = r#"#!/bin/sh
set -e
export DB=§ OTHER='¶'
SEAL=¤
FLAGS="--replicas 2 -e A=§"
echo § | docker secret create s -
docker login -p §
docker node update --label-add @@=§ --label-add "site=©" b
A=§ docker -H § service create --name r $FLAGS -e A=$DB -eB=§ -de "C=¶" --env=D='$§' -e E=$(cat § §) \
  -l @@=§ --log-opt @@=§ --health-cmd '¶' --user § --hostname web \
  --mount 'type=volume,src=v,dst=/v,"volume-opt=o=a=b,password=§"' --mount type=bind,src=/§,dst=/d \
  --constraint node.labels.seal==$SEAL --constraint 'node.labels.site != west' nginx:$TAG § --@@=§ > /tmp/§ # ¶
for word in § §; do ssh § docker node update --label-add "@@=$word" a; done
docker service update --env-add A=§ --args "¶" r
"#;

const CONSTRAINTS: &str = "node.labels.seal == ¤ # ¶\n# ¶\n- \"node.labels.site != west\"\n";
const DOT_ENV: &str = "# ¶\nPRIVATE=§\nexport DB=\"¶\" # §\n§==\n";

pub const INPUTS: [&[&str]; 24] = [
    &[CIB],
    &[FRAGMENT],
    &[CRMSH],
    &[CRMSH, STATUS],
    &[PCS_CONFIG],
    &[PCS_COMMANDS],
    &[NODES, SERVICES, TASKS],
    &[NODES, STACK],
    &[NODES, SCRIPT],
    &[PRETTY, CONSTRAINTS],
    &[NODES, PRETTY_SERVICE, CONSTRAINTS],
    &[NODE_LS, STACK],
    &[NODE_LS, LABELS, CONSTRAINTS],
    &[NODES, SERVICES, TASKS, VOLUMES, CHANGES],
    &[NODES, STACK, DOT_ENV],
    &[STATUS],
    &[STATUS_XML],
    &[CRMSH, COROSYNC],
    &[CRMSH, QUORUM_REPORTS],
    &[CRMSH, REQUIREMENTS],
    &[CRMSH, MISTYPED_REQUIREMENTS],
    &[ROLE],
    &[GUIDE],
    &[SESSION],
];
