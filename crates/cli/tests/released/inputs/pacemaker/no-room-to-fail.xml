<!-- Every machine runs today, but the hosts are too full to take over all of each other.
     Try it: open Failures to see which machines each failure would cost. -->
<cib crm_feature_set="3.20.0" validate-with="pacemaker-4.0" epoch="42" num_updates="0" admin_epoch="0" have-quorum="1" dc-uuid="1" execution-date="1773230400">
  <configuration>
    <crm_config>
      <cluster_property_set id="cib-bootstrap-options">
        <nvpair id="option-dc-version" name="dc-version" value="3.0.1"/>
        <nvpair id="option-cluster-infrastructure" name="cluster-infrastructure" value="corosync"/>
        <nvpair id="option-stonith-enabled" name="stonith-enabled" value="true"/>
        <nvpair id="option-placement-strategy" name="placement-strategy" value="balanced"/>
      </cluster_property_set>
    </crm_config>
    <nodes>
      <node id="1" uname="kvm1">
        <instance_attributes id="nodes-1">
          <nvpair id="nodes-1-rack" name="rack" value="a"/>
        </instance_attributes>
        <utilization id="nodes-1-capacity">
          <nvpair id="nodes-1-capacity-cpu" name="cpu" value="16"/>
          <nvpair id="nodes-1-capacity-memory" name="memory" value="65536"/>
        </utilization>
      </node>
      <node id="2" uname="kvm2">
        <instance_attributes id="nodes-2">
          <nvpair id="nodes-2-rack" name="rack" value="a"/>
        </instance_attributes>
        <utilization id="nodes-2-capacity">
          <nvpair id="nodes-2-capacity-cpu" name="cpu" value="16"/>
          <nvpair id="nodes-2-capacity-memory" name="memory" value="65536"/>
        </utilization>
      </node>
      <node id="3" uname="kvm3">
        <instance_attributes id="nodes-3">
          <nvpair id="nodes-3-rack" name="rack" value="b"/>
        </instance_attributes>
        <utilization id="nodes-3-capacity">
          <nvpair id="nodes-3-capacity-cpu" name="cpu" value="16"/>
          <nvpair id="nodes-3-capacity-memory" name="memory" value="65536"/>
        </utilization>
      </node>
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
      <primitive id="vm-database" class="ocf" provider="heartbeat" type="VirtualDomain">
        <instance_attributes id="vm-database-params">
          <nvpair id="vm-database-config" name="config" value="/etc/libvirt/qemu/database.xml"/>
        </instance_attributes>
        <meta_attributes id="vm-database-meta">
          <nvpair id="vm-database-allow-migrate" name="allow-migrate" value="true"/>
          <nvpair id="vm-database-priority" name="priority" value="30"/>
        </meta_attributes>
        <utilization id="vm-database-needs">
          <nvpair id="vm-database-cpu" name="cpu" value="8"/>
          <nvpair id="vm-database-memory" name="memory" value="49152"/>
        </utilization>
        <operations>
          <op id="vm-database-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <primitive id="vm-erp" class="ocf" provider="heartbeat" type="VirtualDomain">
        <instance_attributes id="vm-erp-params">
          <nvpair id="vm-erp-config" name="config" value="/etc/libvirt/qemu/erp.xml"/>
        </instance_attributes>
        <meta_attributes id="vm-erp-meta">
          <nvpair id="vm-erp-allow-migrate" name="allow-migrate" value="true"/>
          <nvpair id="vm-erp-priority" name="priority" value="20"/>
        </meta_attributes>
        <utilization id="vm-erp-needs">
          <nvpair id="vm-erp-cpu" name="cpu" value="8"/>
          <nvpair id="vm-erp-memory" name="memory" value="32768"/>
        </utilization>
        <operations>
          <op id="vm-erp-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <primitive id="vm-mail" class="ocf" provider="heartbeat" type="VirtualDomain">
        <instance_attributes id="vm-mail-params">
          <nvpair id="vm-mail-config" name="config" value="/etc/libvirt/qemu/mail.xml"/>
        </instance_attributes>
        <meta_attributes id="vm-mail-meta">
          <nvpair id="vm-mail-allow-migrate" name="allow-migrate" value="true"/>
          <nvpair id="vm-mail-priority" name="priority" value="10"/>
        </meta_attributes>
        <utilization id="vm-mail-needs">
          <nvpair id="vm-mail-cpu" name="cpu" value="4"/>
          <nvpair id="vm-mail-memory" name="memory" value="24576"/>
        </utilization>
        <operations>
          <op id="vm-mail-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <primitive id="vm-build" class="ocf" provider="heartbeat" type="VirtualDomain">
        <instance_attributes id="vm-build-params">
          <nvpair id="vm-build-config" name="config" value="/etc/libvirt/qemu/build.xml"/>
        </instance_attributes>
        <meta_attributes id="vm-build-meta">
          <nvpair id="vm-build-allow-migrate" name="allow-migrate" value="true"/>
          <nvpair id="vm-build-priority" name="priority" value="0"/>
        </meta_attributes>
        <utilization id="vm-build-needs">
          <nvpair id="vm-build-cpu" name="cpu" value="8"/>
          <nvpair id="vm-build-memory" name="memory" value="24576"/>
        </utilization>
        <operations>
          <op id="vm-build-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <primitive id="vm-wiki" class="ocf" provider="heartbeat" type="VirtualDomain">
        <instance_attributes id="vm-wiki-params">
          <nvpair id="vm-wiki-config" name="config" value="/etc/libvirt/qemu/wiki.xml"/>
        </instance_attributes>
        <meta_attributes id="vm-wiki-meta">
          <nvpair id="vm-wiki-allow-migrate" name="allow-migrate" value="true"/>
          <nvpair id="vm-wiki-priority" name="priority" value="0"/>
        </meta_attributes>
        <utilization id="vm-wiki-needs">
          <nvpair id="vm-wiki-cpu" name="cpu" value="2"/>
          <nvpair id="vm-wiki-memory" name="memory" value="8192"/>
        </utilization>
        <operations>
          <op id="vm-wiki-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
    </resources>
    <constraints>
      <rsc_order id="database-then-erp" first="vm-database" then="vm-erp"/>
    </constraints>
    <rsc_defaults>
      <meta_attributes id="defaults">
        <nvpair id="defaults-resource-stickiness" name="resource-stickiness" value="100"/>
      </meta_attributes>
    </rsc_defaults>
  </configuration>
  <status>
    <node_state id="1" uname="kvm1" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_start_0" operation="start" transition-key="1:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;1:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="1" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="vm-database" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-database_last_0" operation_key="vm-database_start_0" operation="start" transition-key="2:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;2:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="49648fce7b4c4f817b7e4bc9c9d71cdc"/>
          </lrm_resource>
          <lrm_resource id="vm-erp" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-erp_last_0" operation_key="vm-erp_monitor_0" operation="monitor" transition-key="3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="3" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="22748159b1ca7422b03fb62d6d25359e"/>
          </lrm_resource>
          <lrm_resource id="vm-mail" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-mail_last_0" operation_key="vm-mail_monitor_0" operation="monitor" transition-key="4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="4" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="d7a06e9f3063cf2384ba795868937d09"/>
          </lrm_resource>
          <lrm_resource id="vm-build" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-build_last_0" operation_key="vm-build_monitor_0" operation="monitor" transition-key="5:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;5:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="5" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="564e07f9d1e83839a60a27ffcceff54d"/>
          </lrm_resource>
          <lrm_resource id="vm-wiki" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-wiki_last_0" operation_key="vm-wiki_monitor_0" operation="monitor" transition-key="6:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;6:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="6" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="2061cef6ebba08301c12321c65f7d7b2"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="kvm2" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="7:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;7:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="7" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="vm-database" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-database_last_0" operation_key="vm-database_monitor_0" operation="monitor" transition-key="8:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;8:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="8" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="49648fce7b4c4f817b7e4bc9c9d71cdc"/>
          </lrm_resource>
          <lrm_resource id="vm-erp" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-erp_last_0" operation_key="vm-erp_start_0" operation="start" transition-key="9:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;9:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="9" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="22748159b1ca7422b03fb62d6d25359e"/>
          </lrm_resource>
          <lrm_resource id="vm-mail" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-mail_last_0" operation_key="vm-mail_monitor_0" operation="monitor" transition-key="10:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;10:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="10" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="d7a06e9f3063cf2384ba795868937d09"/>
          </lrm_resource>
          <lrm_resource id="vm-build" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-build_last_0" operation_key="vm-build_monitor_0" operation="monitor" transition-key="11:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;11:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="11" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="564e07f9d1e83839a60a27ffcceff54d"/>
          </lrm_resource>
          <lrm_resource id="vm-wiki" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-wiki_last_0" operation_key="vm-wiki_start_0" operation="start" transition-key="12:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;12:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="12" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="2061cef6ebba08301c12321c65f7d7b2"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="3" uname="kvm3" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="3">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="13:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;13:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="13" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="vm-database" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-database_last_0" operation_key="vm-database_monitor_0" operation="monitor" transition-key="14:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;14:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="14" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="49648fce7b4c4f817b7e4bc9c9d71cdc"/>
          </lrm_resource>
          <lrm_resource id="vm-erp" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-erp_last_0" operation_key="vm-erp_monitor_0" operation="monitor" transition-key="15:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;15:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="15" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="22748159b1ca7422b03fb62d6d25359e"/>
          </lrm_resource>
          <lrm_resource id="vm-mail" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-mail_last_0" operation_key="vm-mail_start_0" operation="start" transition-key="16:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;16:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="16" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="d7a06e9f3063cf2384ba795868937d09"/>
          </lrm_resource>
          <lrm_resource id="vm-build" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-build_last_0" operation_key="vm-build_start_0" operation="start" transition-key="17:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;17:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="17" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="564e07f9d1e83839a60a27ffcceff54d"/>
          </lrm_resource>
          <lrm_resource id="vm-wiki" class="ocf" provider="heartbeat" type="VirtualDomain">
            <lrm_rsc_op id="vm-wiki_last_0" operation_key="vm-wiki_monitor_0" operation="monitor" transition-key="18:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;18:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="18" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="2061cef6ebba08301c12321c65f7d7b2"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
