# The hooks are given file names, but read the whole project: one process must do all of it.
# `files` rather than `types`, because C includes files that are not called .c or .h.
- id: teardown
  name: teardown
  description: Find bugs in error paths, Close methods, destructors and finalizers, in C and Go.
  entry: teardown --hook
  language: golang
  files: \.(c|h|inl|inc|def|tbl|tmpl|go)$
  require_serial: true
  minimum_pre_commit_version: 3.0.0

- id: teardown-c
  name: teardown (C)
  description: Find bugs in C error paths and destructors.
  entry: teardown --hook --lang c
  language: golang
  files: \.(c|h|inl|inc|def|tbl|tmpl)$
  require_serial: true
  minimum_pre_commit_version: 3.0.0

- id: teardown-go
  name: teardown (Go)
  description: Find bugs in Go error paths, Close methods and finalizers.
  entry: teardown --hook --lang go
  language: golang
  files: \.go$
  require_serial: true
  minimum_pre_commit_version: 3.0.0

- id: teardown-system
  name: teardown
  description: The teardown hook with the binary on PATH, so that nothing is compiled.
  entry: teardown --hook
  language: system
  files: \.(c|h|inl|inc|def|tbl|tmpl|go)$
  require_serial: true
  minimum_pre_commit_version: 3.0.0
