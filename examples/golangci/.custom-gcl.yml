# Copy to your project's root, then run `golangci-lint custom` to get ./custom-gcl.
version: v2.15.0
plugins:
  - module: github.com/teardownlint/teardown
    import: github.com/teardownlint/teardown/analyzers/golangci
    path: ../teardown # your checkout; for a tagged release, write `version: v0.1.0` instead
