name: check
on: [push, pull_request]
permissions:
  contents: read
jobs:
  laws:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - run: go install ./cmd/abicheck
      - run: abicheck --depth 4 --format markdown --out "$GITHUB_STEP_SUMMARY"
  tests:
    runs-on: ubuntu-latest
    container: golang:1.26-bookworm
    timeout-minutes: 20
    env:
      GOFLAGS: -buildvcs=false
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: bash .ci/run
