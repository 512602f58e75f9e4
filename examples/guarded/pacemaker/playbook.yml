---
- name: Set up the file server
  hosts: alder birch cedar
  roles:
    - fedora.linux_system_roles.ha_cluster
  vars:
    ha_cluster_cluster_name: files
    ha_cluster_hacluster_password: "{{ vault_hacluster_password }}"
    ha_cluster_resource_defaults:
      meta_attrs:
        - attrs:
            - {name: resource-stickiness, value: 100}
    ha_cluster_resource_primitives:
      - id: fence
        agent: stonith:fence_xvm
        instance_attrs:
          - attrs:
              - {name: pcmk_host_list, value: alder birch cedar}
        operations:
          - action: monitor
            attrs:
              - {name: interval, value: 60s}
      - id: drbd
        agent: ocf:linbit:drbd
        instance_attrs:
          - attrs:
              - {name: drbd_resource, value: exports}
        operations:
          - action: monitor
            attrs:
              - {name: interval, value: 29s}
              - {name: role, value: Promoted}
          - action: monitor
            attrs:
              - {name: interval, value: 31s}
              - {name: role, value: Unpromoted}
      - id: mount
        agent: ocf:heartbeat:Filesystem
        instance_attrs:
          - attrs:
              - {name: device, value: /dev/drbd0}
              - {name: directory, value: /srv/exports}
              - {name: fstype, value: xfs}
      - id: server
        agent: ocf:heartbeat:nfsserver
      - id: address
        agent: ocf:heartbeat:IPaddr2
        instance_attrs:
          - attrs:
              - {name: ip, value: 192.0.2.40}
    ha_cluster_resource_groups:
      - id: nfs
        resource_ids: [mount, server, address]
    ha_cluster_resource_clones:
      - resource_id: drbd
        promotable: true
        meta_attrs:
          - attrs:
              - {name: clone-max, value: 2}
              - {name: notify, value: "true"}
    # cedar has no disks, and only votes.
    ha_cluster_constraints_location:
      - resource: {id: drbd-clone}
        node: cedar
        options:
          - {name: score, value: -INFINITY}
    ha_cluster_constraints_colocation:
      - resource_follower: {id: nfs}
        resource_leader: {id: drbd-clone, role: promoted}
    ha_cluster_constraints_order:
      - resource_first: {id: drbd-clone, action: promote}
        resource_then: {id: nfs, action: start}
