<!-- db2 has the best promotion score, yet db1 stays the primary: the address must be with
     the primary, and may only run where the storage network is up.
     Try it: take db1 down, or set the attribute storage-net on db2. -->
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
      <node id="1" uname="db1">
        <instance_attributes id="nodes-1">
          <nvpair id="nodes-1-storage-net" name="storage-net" value="up"/>
        </instance_attributes>
      </node>
      <node id="2" uname="db2">
        <instance_attributes id="nodes-2">
          <nvpair id="nodes-2-storage-net" name="storage-net" value="down"/>
        </instance_attributes>
      </node>
      <node id="3" uname="db3">
        <instance_attributes id="nodes-3">
          <nvpair id="nodes-3-storage-net" name="storage-net" value="up"/>
        </instance_attributes>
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
      <clone id="postgres-clone">
        <meta_attributes id="postgres-clone-meta">
          <nvpair id="postgres-clone-promotable" name="promotable" value="true"/>
          <nvpair id="postgres-clone-notify" name="notify" value="true"/>
        </meta_attributes>
        <primitive id="postgres" class="ocf" provider="heartbeat" type="pgsqlms">
          <instance_attributes id="postgres-params">
            <nvpair id="postgres-pgdata" name="pgdata" value="/var/lib/pgsql/data"/>
          </instance_attributes>
          <operations>
            <op id="postgres-monitor" name="monitor" interval="30s" role="Unpromoted"/>
            <op id="postgres-monitor-promoted" name="monitor" interval="15s" role="Promoted"/>
          </operations>
        </primitive>
      </clone>
      <primitive id="primary-ip" class="ocf" provider="heartbeat" type="IPaddr2">
        <instance_attributes id="primary-ip-params">
          <nvpair id="primary-ip-ip" name="ip" value="192.0.2.30"/>
          <nvpair id="primary-ip-cidr_netmask" name="cidr_netmask" value="24"/>
        </instance_attributes>
        <operations>
          <op id="primary-ip-monitor" name="monitor" interval="10s"/>
        </operations>
      </primitive>
      <primitive id="backup" class="systemd" type="pg-backup">
        <operations>
          <op id="backup-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
    </resources>
    <constraints>
      <rsc_location id="ip-needs-storage-net" rsc="primary-ip">
        <rule id="ip-needs-storage-net-rule" score="-INFINITY">
          <expression id="ip-needs-storage-net-expr" attribute="storage-net" operation="ne" value="up"/>
        </rule>
      </rsc_location>
      <rsc_colocation id="ip-with-primary" rsc="primary-ip" with-rsc="postgres-clone" with-rsc-role="Promoted" score="INFINITY"/>
      <rsc_colocation id="backup-away-from-primary" rsc="backup" with-rsc="postgres-clone" with-rsc-role="Promoted" score="-1000"/>
      <rsc_order id="promote-then-ip" first="postgres-clone" then="primary-ip" first-action="promote" then-action="start"/>
    </constraints>
    <rsc_defaults>
      <meta_attributes id="defaults">
        <nvpair id="defaults-resource-stickiness" name="resource-stickiness" value="10"/>
      </meta_attributes>
    </rsc_defaults>
  </configuration>
  <status>
    <node_state id="1" uname="db1" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="1">
        <instance_attributes id="status-1">
          <nvpair id="status-1-master-postgres" name="master-postgres" value="1001"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="1:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;1:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsqlms">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_promote_0" operation="promote" transition-key="2:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;2:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="2" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="e797d2da96da1607248530709e40cc9c"/>
          </lrm_resource>
          <lrm_resource id="primary-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="primary-ip_last_0" operation_key="primary-ip_start_0" operation="start" transition-key="3:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;3:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="3" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="ee5ef065297913eac1e5bb7c9db17c60"/>
          </lrm_resource>
          <lrm_resource id="backup" class="systemd" type="pg-backup">
            <lrm_rsc_op id="backup_last_0" operation_key="backup_monitor_0" operation="monitor" transition-key="4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="4" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="db2" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="2">
        <instance_attributes id="status-2">
          <nvpair id="status-2-master-postgres" name="master-postgres" value="2000"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_start_0" operation="start" transition-key="5:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;5:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="5" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsqlms">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_start_0" operation="start" transition-key="6:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;6:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="6" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="e797d2da96da1607248530709e40cc9c"/>
          </lrm_resource>
          <lrm_resource id="primary-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="primary-ip_last_0" operation_key="primary-ip_monitor_0" operation="monitor" transition-key="7:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;7:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="7" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="ee5ef065297913eac1e5bb7c9db17c60"/>
          </lrm_resource>
          <lrm_resource id="backup" class="systemd" type="pg-backup">
            <lrm_rsc_op id="backup_last_0" operation_key="backup_monitor_0" operation="monitor" transition-key="8:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;8:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="8" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="3" uname="db3" in_ccm="true" crmd="online" join="member" expected="member">
      <transient_attributes id="3">
        <instance_attributes id="status-3">
          <nvpair id="status-3-master-postgres" name="master-postgres" value="990"/>
        </instance_attributes>
      </transient_attributes>
      <lrm id="3">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="9:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;9:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="9" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="postgres" class="ocf" provider="heartbeat" type="pgsqlms">
            <lrm_rsc_op id="postgres_last_0" operation_key="postgres_start_0" operation="start" transition-key="10:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;10:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="10" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="e797d2da96da1607248530709e40cc9c"/>
          </lrm_resource>
          <lrm_resource id="primary-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="primary-ip_last_0" operation_key="primary-ip_monitor_0" operation="monitor" transition-key="11:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;11:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="11" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="ee5ef065297913eac1e5bb7c9db17c60"/>
          </lrm_resource>
          <lrm_resource id="backup" class="systemd" type="pg-backup">
            <lrm_rsc_op id="backup_last_0" operation_key="backup_start_0" operation="start" transition-key="12:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;12:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="12" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
