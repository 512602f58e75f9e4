<!-- Somebody moved the shop off web1 for an upgrade, and never cleared the move.
     Now web2 is in standby, and the shop has to make do with the small spare.
     Try it: change a score under <constraints>, or choose a cell to see why. -->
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
      <node id="1" uname="web1"/>
      <node id="2" uname="web2">
        <instance_attributes id="nodes-2">
          <nvpair id="nodes-2-standby" name="standby" value="on"/>
        </instance_attributes>
      </node>
      <node id="3" uname="spare"/>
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
      <group id="shop">
        <primitive id="shop-fs" class="ocf" provider="heartbeat" type="Filesystem">
          <instance_attributes id="shop-fs-params">
            <nvpair id="shop-fs-device" name="device" value="/dev/vg_shop/data"/>
            <nvpair id="shop-fs-directory" name="directory" value="/srv/shop"/>
            <nvpair id="shop-fs-fstype" name="fstype" value="xfs"/>
          </instance_attributes>
          <operations>
            <op id="shop-fs-monitor" name="monitor" interval="30s"/>
          </operations>
        </primitive>
        <primitive id="shop-ip" class="ocf" provider="heartbeat" type="IPaddr2">
          <instance_attributes id="shop-ip-params">
            <nvpair id="shop-ip-ip" name="ip" value="192.0.2.10"/>
            <nvpair id="shop-ip-cidr_netmask" name="cidr_netmask" value="24"/>
          </instance_attributes>
          <operations>
            <op id="shop-ip-monitor" name="monitor" interval="10s"/>
          </operations>
        </primitive>
        <primitive id="shop-nginx" class="systemd" type="nginx">
          <operations>
            <op id="shop-nginx-monitor" name="monitor" interval="30s"/>
          </operations>
        </primitive>
      </group>
      <primitive id="mailer" class="systemd" type="postfix">
        <operations>
          <op id="mailer-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
      <primitive id="reports" class="systemd" type="shop-reports">
        <operations>
          <op id="reports-monitor" name="monitor" interval="30s"/>
        </operations>
      </primitive>
    </resources>
    <constraints>
      <rsc_location id="shop-prefers-web1" rsc="shop" node="web1" score="500"/>
      <rsc_location id="shop-prefers-web2" rsc="shop" node="web2" score="200"/>
      <rsc_location id="cli-ban-shop-on-web1" rsc="shop" role="Started" node="web1" score="-INFINITY"/>
      <rsc_location id="mailer-prefers-web1" rsc="mailer" node="web1" score="50"/>
      <rsc_location id="reports-avoid-spare" rsc="reports" node="spare" score="-INFINITY"/>
      <rsc_colocation id="reports-with-shop" rsc="reports" with-rsc="shop" score="INFINITY"/>
      <rsc_order id="shop-then-reports" first="shop" then="reports"/>
    </constraints>
    <rsc_defaults>
      <meta_attributes id="defaults">
        <nvpair id="defaults-resource-stickiness" name="resource-stickiness" value="100"/>
      </meta_attributes>
    </rsc_defaults>
  </configuration>
  <status>
    <node_state id="1" uname="web1" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_start_0" operation="start" transition-key="1:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;1:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="1" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="shop-fs" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="shop-fs_last_0" operation_key="shop-fs_monitor_0" operation="monitor" transition-key="2:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;2:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="2" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="1105f293b124c929934125f6c25eb2ae"/>
          </lrm_resource>
          <lrm_resource id="shop-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="shop-ip_last_0" operation_key="shop-ip_monitor_0" operation="monitor" transition-key="3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="3" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="ae06a3ac7cfcb6a2ecf8efb773617766"/>
          </lrm_resource>
          <lrm_resource id="shop-nginx" class="systemd" type="nginx">
            <lrm_rsc_op id="shop-nginx_last_0" operation_key="shop-nginx_monitor_0" operation="monitor" transition-key="4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="4" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="mailer" class="systemd" type="postfix">
            <lrm_rsc_op id="mailer_last_0" operation_key="mailer_start_0" operation="start" transition-key="5:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;5:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="5" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="reports" class="systemd" type="shop-reports">
            <lrm_rsc_op id="reports_last_0" operation_key="reports_monitor_0" operation="monitor" transition-key="6:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;6:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="6" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="web2" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="7:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;7:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="7" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="shop-fs" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="shop-fs_last_0" operation_key="shop-fs_start_0" operation="start" transition-key="8:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;8:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="8" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="1105f293b124c929934125f6c25eb2ae"/>
          </lrm_resource>
          <lrm_resource id="shop-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="shop-ip_last_0" operation_key="shop-ip_start_0" operation="start" transition-key="9:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;9:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="9" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="ae06a3ac7cfcb6a2ecf8efb773617766"/>
          </lrm_resource>
          <lrm_resource id="shop-nginx" class="systemd" type="nginx">
            <lrm_rsc_op id="shop-nginx_last_0" operation_key="shop-nginx_start_0" operation="start" transition-key="10:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;10:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="10" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="mailer" class="systemd" type="postfix">
            <lrm_rsc_op id="mailer_last_0" operation_key="mailer_monitor_0" operation="monitor" transition-key="11:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;11:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="11" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="reports" class="systemd" type="shop-reports">
            <lrm_rsc_op id="reports_last_0" operation_key="reports_start_0" operation="start" transition-key="12:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;12:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="12" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="3" uname="spare" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="3">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="13:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;13:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="13" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="shop-fs" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="shop-fs_last_0" operation_key="shop-fs_monitor_0" operation="monitor" transition-key="14:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;14:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="14" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="1105f293b124c929934125f6c25eb2ae"/>
          </lrm_resource>
          <lrm_resource id="shop-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="shop-ip_last_0" operation_key="shop-ip_monitor_0" operation="monitor" transition-key="15:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;15:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="15" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="ae06a3ac7cfcb6a2ecf8efb773617766"/>
          </lrm_resource>
          <lrm_resource id="shop-nginx" class="systemd" type="nginx">
            <lrm_rsc_op id="shop-nginx_last_0" operation_key="shop-nginx_monitor_0" operation="monitor" transition-key="16:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;16:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="16" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="mailer" class="systemd" type="postfix">
            <lrm_rsc_op id="mailer_last_0" operation_key="mailer_monitor_0" operation="monitor" transition-key="17:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;17:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="17" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
          <lrm_resource id="reports" class="systemd" type="shop-reports">
            <lrm_rsc_op id="reports_last_0" operation_key="reports_monitor_0" operation="monitor" transition-key="18:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;18:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="18" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="f2317cad3d54cec5d7d7aa7d0bf35cf8"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
