name: Guard the clusters

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  requirements:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - name: The file server's requirements
        uses: OWNER/whynode@COMMIT
        with:
          files: pacemaker/playbook.yml pacemaker/requirements.txt
      - name: The shop's requirements
        if: ${{ !cancelled() }}
        uses: OWNER/whynode@COMMIT
        with:
          files: swarm/*
          by: zone
      - name: Problems in the shop's stack
        if: ${{ !cancelled() }}
        uses: OWNER/whynode@COMMIT
        with:
          command: check
          files: swarm/*
