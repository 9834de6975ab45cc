name: teardown
description: Find bugs in error paths, Close methods, destructors and finalizers, in C and Go.
branding:
  icon: power
  color: red

inputs:
  targets:
    description: Folders, files or Go package patterns to report on, one on each line.
    default: .
  working-directory:
    description: The folder to run in.
    default: .
  sarif-file:
    description: Where to write SARIF, relative to the working directory. Empty for none.
    default: teardown.sarif
  fail-on:
    description: The least severity that fails the step (error, warning, note or never). Empty for what the config says.
    default: ""
  new-from-rev:
    description: Report only findings that the merge base with this revision does not have. Needs the history, so check out with fetch-depth 0.
    default: ""
  args:
    description: More flags, separated by white space.
    default: ""

outputs:
  sarif-file:
    description: The absolute path of the SARIF file. Empty if none was written.
    value: ${{ steps.analyze.outputs.sarif-file }}
  exit-code:
    description: 0 if clean, 1 for findings, 2 if teardown could not do the job.
    value: ${{ steps.analyze.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Build teardown
      shell: bash
      env:
        CGO_ENABLED: "1"
        # The job's own Go settings are for its code, and its Go may be older than teardown needs.
        GOARCH: ""
        GOFLAGS: ""
        GOOS: ""
        GOTOOLCHAIN: auto
        GOWORK: "off"
      run: |
        if ! command -v go >/dev/null; then
          echo "::error title=teardown::Go is needed to build teardown. Add actions/setup-go before this step."
          exit 2
        fi
        go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$RUNNER_TEMP/teardown-bin/" ./cmd/teardown

    - name: Run teardown
      id: analyze
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs arrive as variables, so that none is ever read as shell code.
      env:
        TARGETS: ${{ inputs.targets }}
        SARIF_FILE: ${{ inputs.sarif-file }}
        FAIL_ON: ${{ inputs.fail-on }}
        NEW_FROM_REV: ${{ inputs.new-from-rev }}
        ARGS: ${{ inputs.args }}
      run: |
        command=("$RUNNER_TEMP/teardown-bin/teardown" --format github)
        [[ -z $SARIF_FILE ]] || command+=(--sarif-file "$SARIF_FILE")
        [[ -z $FAIL_ON ]] || command+=(--fail-on "$FAIL_ON")
        [[ -z $NEW_FROM_REV ]] || command+=(--new-from-rev "$NEW_FROM_REV")
        set -o noglob
        for word in $ARGS; do command+=("$word"); done
        command+=(--)
        while IFS= read -r target; do
          [[ -z $target ]] || command+=("$target")
        done <<<"$TARGETS"

        status=0
        "${command[@]}" || status=$?
        echo "exit-code=$status" >>"$GITHUB_OUTPUT"
        # After a failed run the file may be an old one, and uploading it would misstate the alerts.
        if [[ $status -le 1 && -f $SARIF_FILE ]]; then
          folder=$(cd "$(dirname "$SARIF_FILE")" && { pwd -W 2>/dev/null || pwd; })
          echo "sarif-file=$folder/$(basename "$SARIF_FILE")" >>"$GITHUB_OUTPUT"
        fi
        exit "$status"
