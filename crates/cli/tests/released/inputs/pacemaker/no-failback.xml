<!-- nas1 is back after a reboot, and the share prefers it by 250. It stays on nas2 all the same:
     a stickiness of 100 counts once for each of the group's three members.
     Try it: raise the preference above 300. -->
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
      <node id="1" uname="nas1"/>
      <node id="2" uname="nas2"/>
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
      <group id="share">
        <primitive id="share-fs" class="ocf" provider="heartbeat" type="Filesystem">
          <instance_attributes id="share-fs-params">
            <nvpair id="share-fs-device" name="device" value="/dev/vg_nas/export"/>
            <nvpair id="share-fs-directory" name="directory" value="/srv/export"/>
            <nvpair id="share-fs-fstype" name="fstype" value="xfs"/>
          </instance_attributes>
          <operations>
            <op id="share-fs-monitor" name="monitor" interval="30s"/>
          </operations>
        </primitive>
        <primitive id="share-nfs" class="ocf" provider="heartbeat" type="nfsserver">
          <instance_attributes id="share-nfs-params">
            <nvpair id="share-nfs-nfs_shared_infodir" name="nfs_shared_infodir" value="/srv/export/info"/>
          </instance_attributes>
          <operations>
            <op id="share-nfs-monitor" name="monitor" interval="30s"/>
          </operations>
        </primitive>
        <primitive id="share-ip" class="ocf" provider="heartbeat" type="IPaddr2">
          <instance_attributes id="share-ip-params">
            <nvpair id="share-ip-ip" name="ip" value="192.0.2.20"/>
            <nvpair id="share-ip-cidr_netmask" name="cidr_netmask" value="24"/>
          </instance_attributes>
          <operations>
            <op id="share-ip-monitor" name="monitor" interval="10s"/>
          </operations>
        </primitive>
      </group>
    </resources>
    <constraints>
      <rsc_location id="share-prefers-nas1" rsc="share" node="nas1" score="250"/>
    </constraints>
    <rsc_defaults>
      <meta_attributes id="defaults">
        <nvpair id="defaults-resource-stickiness" name="resource-stickiness" value="100"/>
      </meta_attributes>
    </rsc_defaults>
  </configuration>
  <status>
    <node_state id="1" uname="nas1" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="1">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_monitor_0" operation="monitor" transition-key="1:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;1:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="1" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="share-fs" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="share-fs_last_0" operation_key="share-fs_monitor_0" operation="monitor" transition-key="2:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;2:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="2" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="799dbe45b9f82e5e3cf158be4be11403"/>
          </lrm_resource>
          <lrm_resource id="share-nfs" class="ocf" provider="heartbeat" type="nfsserver">
            <lrm_rsc_op id="share-nfs_last_0" operation_key="share-nfs_monitor_0" operation="monitor" transition-key="3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;3:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="3" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="a3ef8817d876949adfb662f548cf4086"/>
          </lrm_resource>
          <lrm_resource id="share-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="share-ip_last_0" operation_key="share-ip_monitor_0" operation="monitor" transition-key="4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:7;4:12:7:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="4" rc-code="7" op-status="0" interval="0" last-rc-change="1773144000" op-digest="3e5e66a375b99c095eda9daf08cf0c5d"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
    <node_state id="2" uname="nas2" in_ccm="true" crmd="online" join="member" expected="member">
      <lrm id="2">
        <lrm_resources>
          <lrm_resource id="fence-sbd" class="stonith" type="fence_sbd">
            <lrm_rsc_op id="fence-sbd_last_0" operation_key="fence-sbd_start_0" operation="start" transition-key="5:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;5:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="5" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="73c8fb11e1151acb1ec924648185a862"/>
          </lrm_resource>
          <lrm_resource id="share-fs" class="ocf" provider="heartbeat" type="Filesystem">
            <lrm_rsc_op id="share-fs_last_0" operation_key="share-fs_start_0" operation="start" transition-key="6:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;6:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="6" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="799dbe45b9f82e5e3cf158be4be11403"/>
          </lrm_resource>
          <lrm_resource id="share-nfs" class="ocf" provider="heartbeat" type="nfsserver">
            <lrm_rsc_op id="share-nfs_last_0" operation_key="share-nfs_start_0" operation="start" transition-key="7:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;7:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="7" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="a3ef8817d876949adfb662f548cf4086"/>
          </lrm_resource>
          <lrm_resource id="share-ip" class="ocf" provider="heartbeat" type="IPaddr2">
            <lrm_rsc_op id="share-ip_last_0" operation_key="share-ip_start_0" operation="start" transition-key="8:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" transition-magic="0:0;8:12:0:5b1f0c6e-7a42-4d19-9c3b-2e8d41a7f605" call-id="8" rc-code="0" op-status="0" interval="0" last-rc-change="1773144000" op-digest="3e5e66a375b99c095eda9daf08cf0c5d"/>
          </lrm_resource>
        </lrm_resources>
      </lrm>
    </node_state>
  </status>
</cib>
