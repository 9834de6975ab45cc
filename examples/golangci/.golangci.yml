# Merge into your project's .golangci.yml.
version: "2"

linters:
  enable: [teardown]
  settings:
    custom:
      teardown:
        type: module
        description: Finds bugs in error paths, Close methods and finalizers.
        # Optional, and applied over .teardown.yml: config, enable, disable, min-confidence, models.
        settings: {}

# By default golangci-lint shows only some of the findings.
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
  uniq-by-line: false
