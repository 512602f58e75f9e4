name: whynode
description: Test what must hold of a Pacemaker cluster or a Docker Swarm, over every sequence of failures
branding:
  icon: server
  color: green

inputs:
  files:
    description: The cluster in any form that whynode reads, and its file of requirements. Paths or patterns.
    required: true
  command:
    description: "`test` tries the requirements, and `check` lists the problems in the configuration."
    default: test
  require:
    description: More requirements, one to a line. With none at all, what runs keeps running, and nothing runs twice.
  depth:
    description: The most events in one sequence. By default 1.
  events:
    description: The kinds of event, with commas between them, such as `usual,fence-device`.
  by:
    description: Also lose together the nodes that share a value of this attribute or label.
  time-limit:
    description: Seconds after which what is not yet broken is undecided.
  junit:
    description: A file to write the answer to, as JUnit XML.
  arguments:
    description: Any other flags, such as `--pacemaker 2.1.7` or `--stack shop`.
  working-directory:
    description: The folder that the paths start from.
    default: .
  program:
    description: A whynode to run. By default this version is built with the runner's Rust, and cached.

runs:
  using: composite
  steps:
    - id: sources
      if: inputs.program == ''
      shell: bash
      working-directory: ${{ github.action_path }}
      run: |
        digest=$(find Cargo.toml Cargo.lock crates -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - id: cache
      if: inputs.program == ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/whynode-${{ steps.sources.outputs.digest }}
        key: whynode-${{ runner.os }}-${{ runner.arch }}-${{ steps.sources.outputs.digest }}
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      env:
        WHYNODE_INSTALL_ROOT: ${{ runner.temp }}/whynode-${{ steps.sources.outputs.digest }}
      run: '"$GITHUB_ACTION_PATH/integrations/whynode" --version'
    # It is saved before the test, since a job that fails saves nothing at its end.
    - if: inputs.program == '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/whynode-${{ steps.sources.outputs.digest }}
        key: ${{ steps.cache.outputs.cache-primary-key }}
    - shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        WHYNODE: ${{ inputs.program }}
        WHYNODE_INSTALL_ROOT: ${{ runner.temp }}/whynode-${{ steps.sources.outputs.digest }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_DEPTH: ${{ inputs.depth }}
        INPUT_EVENTS: ${{ inputs.events }}
        INPUT_BY: ${{ inputs.by }}
        INPUT_TIME_LIMIT: ${{ inputs.time-limit }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_ARGUMENTS: ${{ inputs.arguments }}
      run: '"$GITHUB_ACTION_PATH/integrations/action"'
