# Copy to .github/workflows/teardown.yml.
name: teardown

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  teardown:
    runs-on: ubuntu-latest
    permissions:
      actions: read # private repositories need it for the upload
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
      - id: teardown
        uses: teardownlint/teardown@v0.1.0
      # Findings fail the step above, and that is when the upload matters most.
      - if: ${{ !cancelled() && steps.teardown.outputs.sarif-file != '' }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ steps.teardown.outputs.sarif-file }}
          category: teardown
