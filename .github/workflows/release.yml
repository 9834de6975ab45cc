name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The C parser needs cgo, so each platform builds on a machine of its own.
  build:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2025]
    runs-on: ${{ matrix.runner }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: "1.26"
      - run: scripts/release "$GITHUB_REF_NAME"
      - name: Check that the archive's binary finds a bug
        run: |
          cd "$RUNNER_TEMP"
          case $RUNNER_OS in
            Windows) 7z x "$GITHUB_WORKSPACE"/dist/*.zip ;;
            *) tar -xzf "$GITHUB_WORKSPACE"/dist/*.tar.gz ;;
          esac
          mv teardown_* unpacked
          mkdir sample && cd sample
          echo 'void free(void *); void drop(char *p) { free(p); free(p); }' >drop.c
          ../unpacked/teardown --fail-on never | grep c-double-release
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.runner }}
          path: dist/

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --draft --generate-notes --verify-tag
        env:
          GH_TOKEN: ${{ github.token }}
