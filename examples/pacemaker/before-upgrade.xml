<!-- A cluster on Pacemaker 2.1.5 that has gathered some old habits.
     Try it: open Upgrade, and see what 3.0 would make of them. -->
<cib crm_feature_set="3.16.1" validate-with="pacemaker-3.9" epoch="57" num_updates="0" admin_epoch="0" have-quorum="1" dc-uuid="1" execution-date="1773230400">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="option-dc-version" name="dc-version" value="2.1.5-a3f44794f94"/>
        <nvpair id="option-stonith-enabled" name="stonith-enabled" value="true"/>
        <nvpair id="option-stonith-action" name="stonith-action" value="poweroff"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="app1">
        <instance_attributes id="app1-attributes">
          <nvpair id="app1-licence" name="licence" value="100"/>
        </instance_attributes>
      </node>
      <node id="2" uname="app2"/>
      <node id="3" uname="app3"/>
    </nodes>
    <resources>
      <primitive id="fence-sbd" class="stonith" type="fence_sbd"/>
      <primitive id="ledger" class="systemd" type="ledger"/>
      <primitive id="mailer" class="upstart" type="mailer"/>
      <primitive id="portal" class="systemd" type="portal"/>
    </resources>
    <constraints>
      <rsc_location id="fence-prefers-app1" rsc="fence-sbd" node="app1" score="10"/>
      <rsc_location id="ledger-needs-licence" rsc="ledger">
        <rule id="ledger-needs-licence-rule" score-attribute="licence">
          <expression id="ledger-on-any-node" attribute="#uname" operation="defined"/>
        </rule>
      </rsc_location>
      <rsc_location id="mailer-prefers-app2" rsc="mailer" node="app2" score="50"/>
      <rsc_location id="portal-prefers-app2" rsc="portal" node="app2" score="50"/>
      <rsc_location id="portal-on-app3-this-year" rsc="portal" node="app3" score="200">
        <lifetime>
          <rule id="this-year" score="0">
            <date_expression id="this-year-end" operation="lt" end="2027-01-01"/>
          </rule>
        </lifetime>
      </rsc_location>
    </constraints>
  </configuration>
  <status>
    <node_state id="1" uname="app1" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation="start" interval="0" call-id="1" rc-code="0" op-status="0" transition-key="1:1:0:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:0;1:1:0:5d1c2b7e-0000-4000-8000-000000000001" on_node="app1" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="ledger" class="systemd" type="ledger">
            <lrm_rsc_op id="ledger_last_0" operation="start" interval="0" call-id="2" rc-code="0" op-status="0" transition-key="2:1:0:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:0;2:1:0:5d1c2b7e-0000-4000-8000-000000000001" on_node="app1" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="mailer" class="upstart" type="mailer">
            <lrm_rsc_op id="mailer_last_0" operation="monitor" interval="0" call-id="3" rc-code="7" op-status="0" transition-key="3:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;3:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app1" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="portal" class="systemd" type="portal">
            <lrm_rsc_op id="portal_last_0" operation="monitor" interval="0" call-id="4" rc-code="7" op-status="0" transition-key="4:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;4:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app1" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="app2" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation="monitor" interval="0" call-id="1" rc-code="7" op-status="0" transition-key="1:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;1:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app2" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="ledger" class="systemd" type="ledger">
            <lrm_rsc_op id="ledger_last_0" operation="monitor" interval="0" call-id="2" rc-code="7" op-status="0" transition-key="2:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;2:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app2" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="mailer" class="upstart" type="mailer">
            <lrm_rsc_op id="mailer_last_0" operation="start" interval="0" call-id="3" rc-code="0" op-status="0" transition-key="3:1:0:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:0;3:1:0:5d1c2b7e-0000-4000-8000-000000000001" on_node="app2" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="portal" class="systemd" type="portal">
            <lrm_rsc_op id="portal_last_0" operation="monitor" interval="0" call-id="4" rc-code="7" op-status="0" transition-key="4:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;4:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app2" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="3" uname="app3" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="3">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation="monitor" interval="0" call-id="1" rc-code="7" op-status="0" transition-key="1:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;1:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app3" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="ledger" class="systemd" type="ledger">
            <lrm_rsc_op id="ledger_last_0" operation="monitor" interval="0" call-id="2" rc-code="7" op-status="0" transition-key="2:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;2:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app3" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="mailer" class="upstart" type="mailer">
            <lrm_rsc_op id="mailer_last_0" operation="monitor" interval="0" call-id="3" rc-code="7" op-status="0" transition-key="3:1:7:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:7;3:1:7:5d1c2b7e-0000-4000-8000-000000000001" on_node="app3" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="portal" class="systemd" type="portal">
            <lrm_rsc_op id="portal_last_0" operation="start" interval="0" call-id="4" rc-code="0" op-status="0" transition-key="4:1:0:5d1c2b7e-0000-4000-8000-000000000001" transition-magic="0:0;4:1:0:5d1c2b7e-0000-4000-8000-000000000001" on_node="app3" last-rc-change="1773140000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
