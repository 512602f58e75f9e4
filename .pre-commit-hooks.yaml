# A cluster is all of its files together, so name them in `args`, and not only those that a commit changes.
# pre-commit cannot build a Cargo workspace, so a script does.
- id: whynode-test
  name: whynode test
  description: Test what must hold of a cluster, over every sequence of failures
  entry: integrations/whynode test
  language: script
  pass_filenames: false
- id: whynode-check
  name: whynode check
  description: List the problems in a cluster's configuration
  entry: integrations/whynode check
  language: script
  pass_filenames: false
