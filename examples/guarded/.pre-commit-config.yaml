repos:
  - repo: https://github.com/OWNER/whynode
    rev: COMMIT
    hooks:
      - id: whynode-test
        name: the file server's requirements
        files: ^pacemaker/
        args: [pacemaker/playbook.yml, pacemaker/requirements.txt]
      - id: whynode-test
        name: the shop's requirements
        files: ^swarm/
        args: [swarm/nodes.json, swarm/stack.yml, swarm/requirements.txt, --by=zone]
      - id: whynode-check
        name: problems in the shop's stack
        files: ^swarm/
        args: [swarm/nodes.json, swarm/stack.yml]
