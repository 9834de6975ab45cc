version: "2"

run:
  build-tags: [integration]

linters:
  default: standard
  enable:
    - copyloopvar
    - durationcheck
    - errorlint # an error compared with == or wrapped with %v loses its cause
    - gocheckcompilerdirectives # a misspelt //go:embed or //go:build is otherwise a comment
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
  settings:
    errcheck:
      exclude-functions:
        # Messages for a person: there is nowhere left to report that they failed.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    misspell:
      ignore-rules: [rela] # an ELF relocation with an addend
    nolintlint:
      require-explanation: true
      require-specific: true

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
