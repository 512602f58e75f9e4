<cib crm_feature_set="3.19.7" validate-with="pacemaker-4.0" epoch="12" num_updates="24" admin_epoch="0" have-quorum="1" dc-uuid="1">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="options-cluster-name" name="cluster-name" value="orchard"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="quince"/>
      <node id="2" uname="damson"/>
      <node id="3" uname="medlar">
        <instance_attributes id="nodes-3">
          <nvpair id="nodes-3-standby" name="standby" value="on"/>
        </instance_attributes>
      </node>
    </nodes>
    <resources>
      <primitive id="fence" class="stonith" type="fence_ipmilan">
        <instance_attributes id="fence-params">
          <nvpair id="fence-ip" name="ip" value="10.20.30.40"/>
          <nvpair id="fence-password" name="password" value="hunter2&amp;co"/>
          <nvpair id="fence-hosts" name="pcmk_host_list" value="quince damson medlar"/>
        </instance_attributes>
      </primitive>
      <group id="shop">
        <primitive id="address" class="ocf" provider="heartbeat" type="IPaddr2" description="Café front">
          <instance_attributes id="address-params">
            <nvpair id="address-ip" name="ip" value="10.20.30.50"/>
          </instance_attributes>
        </primitive>
        <primitive id="web" class="systemd" type="nginx">
          <operations>
            <op id="web-monitor" name="monitor" interval="30s" timeout="20s"/>
          </operations>
        </primitive>
      </group>
      <clone id="db-clone">
        <meta_attributes id="db-clone-meta">
          <nvpair id="db-clone-promotable" name="promotable" value="true"/>
        </meta_attributes>
        <primitive id="db" class="ocf" provider="pacemaker" type="Stateful">
          <instance_attributes id="db-params">
            <nvpair id="db-primary" name="conninfo" value="host=quince.orchard.lan password=tr0ub4dor user=replica"/>
          </instance_attributes>
          <operations>
            <op id="db-monitor" name="monitor" interval="10s" timeout="20s" role="Promoted"/>
          </operations>
        </primitive>
      </clone>
    </resources>
    <constraints>
      <rsc_location id="db-on-damson" rsc="db-clone">
        <rule id="db-on-damson-rule" role="Promoted" score="100">
          <expression id="db-on-damson-node" attribute="#uname" operation="eq" value="damson"/>
        </rule>
      </rsc_location>
      <rsc_colocation id="shop-with-db" rsc="shop" with-rsc="db-clone" with-rsc-role="Promoted" score="INFINITY"/>
      <rsc_order id="db-then-shop" first="db-clone" first-action="promote" then="shop" then-action="start"/>
    </constraints>
    <rsc_defaults>
      <meta_attributes id="defaults">
        <nvpair id="defaults-stickiness" name="resource-stickiness" value="10"/>
      </meta_attributes>
    </rsc_defaults>
  </configuration>
  <status>
    <node_state id="1" uname="quince" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="1">
        <instance_attributes id="status-1">
          <nvpair id="status-1-master-db" name="master-db" value="5"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="fence" class="stonith" type="fence_ipmilan">
            <lrm_rsc_op id="fence_last_0" operation_key="fence_monitor_0" operation="monitor" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="quince" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1741780000" op-digest="5ba2d5ef868cda8034b75b6b5cc4a91d"/>
          </lrm_resource>
          <lrm_resource id="address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="address_last_0" operation_key="address_monitor_0" operation="monitor" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="quince" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1741780000" op-digest="0f431f6222719b082e07045ae227443c"/>
          </lrm_resource>
          <lrm_resource id="web" class="systemd" type="nginx">
            <lrm_rsc_op id="web_last_0" operation_key="web_monitor_0" operation="monitor" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="quince" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1741780000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="db" class="ocf" provider="pacemaker" type="Stateful">
            <lrm_rsc_op id="db_last_0" operation_key="db_start_0" operation="start" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="quince" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1741780000" op-digest="02d99c69ecaa2d2aa7692110e8ddf4ff"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="damson" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="2">
        <instance_attributes id="status-2">
          <nvpair id="status-2-master-db" name="master-db" value="10"/>
          <nvpair id="status-2-fail-count-web.monitor_30000" name="fail-count-web#monitor_30000" value="1"/>
          <nvpair id="status-2-last-failure-web.monitor_30000" name="last-failure-web#monitor_30000" value="1741780000"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="fence" class="stonith" type="fence_ipmilan">
            <lrm_rsc_op id="fence_last_0" operation_key="fence_start_0" operation="start" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="damson" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1741780000" op-digest="5ba2d5ef868cda8034b75b6b5cc4a91d"/>
          </lrm_resource>
          <lrm_resource id="address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="address_last_0" operation_key="address_start_0" operation="start" crm_feature_set="3.20.0" transition-key="2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;2:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="damson" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1741780000" op-digest="0f431f6222719b082e07045ae227443c"/>
          </lrm_resource>
          <lrm_resource id="web" class="systemd" type="nginx">
            <lrm_rsc_op id="web_last_0" operation_key="web_start_0" operation="start" crm_feature_set="3.20.0" transition-key="6:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;6:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="damson" call-id="6" rc-code="0" op-status="0" interval="0" last-rc-change="1741780000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
            <lrm_rsc_op id="web_monitor_30000" operation_key="web_monitor_30000" operation="monitor" crm_feature_set="3.20.0" transition-key="7:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;7:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="damson" call-id="7" rc-code="0" op-status="0" interval="30000" last-rc-change="1741780000" op-digest="4811cef7f7f94e3a35a70be7916cb2fd"/>
            <lrm_rsc_op id="web_last_failure_0" operation_key="web_monitor_30000" operation="monitor" crm_feature_set="3.20.0" transition-key="4:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;4:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="damson" call-id="4" rc-code="7" op-status="0" interval="30000" last-rc-change="1741780000"/>
          </lrm_resource>
          <lrm_resource id="db" class="ocf" provider="pacemaker" type="Stateful">
            <lrm_rsc_op id="db_last_0" operation_key="db_promote_0" operation="promote" crm_feature_set="3.20.0" transition-key="3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:0;3:-1:0:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="damson" call-id="3" rc-code="0" op-status="0" interval="0" last-rc-change="1741780000" op-digest="02d99c69ecaa2d2aa7692110e8ddf4ff"/>
            <lrm_rsc_op id="db_monitor_10000" operation_key="db_monitor_10000" operation="monitor" crm_feature_set="3.20.0" transition-key="4:-1:8:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:8;4:-1:8:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="damson" call-id="4" rc-code="8" op-status="0" interval="10000" last-rc-change="1741780000" op-digest="d2d4193d7c5e9dcc9ef2080b2f58b8d3"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="3" uname="medlar" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="3">
        <lrm_resources>
          <lrm_resource id="fence" class="stonith" type="fence_ipmilan">
            <lrm_rsc_op id="fence_last_0" operation_key="fence_monitor_0" operation="monitor" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="medlar" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1741780000" op-digest="5ba2d5ef868cda8034b75b6b5cc4a91d"/>
          </lrm_resource>
          <lrm_resource id="address" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="address_last_0" operation_key="address_monitor_0" operation="monitor" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="medlar" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1741780000" op-digest="0f431f6222719b082e07045ae227443c"/>
          </lrm_resource>
          <lrm_resource id="web" class="systemd" type="nginx">
            <lrm_rsc_op id="web_last_0" operation_key="web_monitor_0" operation="monitor" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="medlar" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1741780000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="db" class="ocf" provider="pacemaker" type="Stateful">
            <lrm_rsc_op id="db_last_0" operation_key="db_monitor_0" operation="monitor" crm_feature_set="3.20.0" transition-key="1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" transition-magic="0:7;1:-1:7:xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx" on_node="medlar" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1741780000" op-digest="02d99c69ecaa2d2aa7692110e8ddf4ff"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
