<!-- The batch worker keeps off the fast node during office hours, and moves twice every working day.
     Try it: open the Timeline, or set another time or zone. -->
<cib crm_feature_set="3.20.0" validate-with="pacemaker-4.0" epoch="42" num_updates="0" admin_epoch="0" have-quorum="1" dc-uuid="1" execution-date="1773230400">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="option-dc-version" name="dc-version" value="3.0.1"/>
        <nvpair id="option-cluster-infrastructure" name="cluster-infrastructure" value="corosync"/>
        <nvpair id="option-stonith-enabled" name="stonith-enabled" value="true"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="fast"/>
      <node id="2" uname="slow"/>
    </nodes>
    <resources>
      <primitive id="fence-sbd" class="stonith" type="fence_sbd">
        <instance_attributes id="fence-sbd-params">
          <nvpair id="fence-sbd-devices" name="devices" value="/dev/disk/by-id/wwn-0x6001405a1"/>
        </instance_attributes>
        <operations>
          <op id="fence-sbd-monitor" name="monitor" interval="120s"/>
        </operations>
      </primitive>
      <primitive id="erp" class="systemd" type="erp">
        <operations>
          <op id="erp-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <primitive id="batch" class="systemd" type="erp-batch">
        <operations>
          <op id="batch-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
    </resources>
    <constraints>
      <rsc_location id="erp-prefers-fast" rsc="erp" node="fast" score="100"/>
      <rsc_location id="batch-prefers-fast" rsc="batch" node="fast" score="100"/>
      <rsc_location id="batch-yields-by-day" rsc="batch">
        <rule id="batch-yields-by-day-rule" score="-500" boolean-op="and">
          <expression id="batch-yields-by-day-node" attribute="#uname" operation="eq" value="fast"/>
          <date_expression id="batch-yields-by-day-time" operation="date_spec">
            <date_spec id="office-hours" hours="8-17" weekdays="1-5"/>
          </date_expression>
        </rule>
      </rsc_location>
    </constraints>
  </configuration>
  <status>
    <node_state id="1" uname="fast" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_start_0" operation="start" transition-key="1:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;1:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="1" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="erp" class="systemd" type="erp">
            <lrm_rsc_op id="erp_last_0" operation_key="erp_start_0" operation="start" transition-key="2:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;2:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="batch" class="systemd" type="erp-batch">
            <lrm_rsc_op id="batch_last_0" operation_key="batch_monitor_0" operation="monitor" transition-key="3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="3" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="slow" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="4" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="erp" class="systemd" type="erp">
            <lrm_rsc_op id="erp_last_0" operation_key="erp_monitor_0" operation="monitor" transition-key="5:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;5:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="5" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="batch" class="systemd" type="erp-batch">
            <lrm_rsc_op id="batch_last_0" operation_key="batch_start_0" operation="start" transition-key="6:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;6:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="6" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
