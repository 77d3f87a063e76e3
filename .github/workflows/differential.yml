name: differential
on:
  push:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:
permissions:
  contents: read
defaults:
  run:
    shell: bash
jobs:
  solidity:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        target: [geth, ethers, viem, solc]
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --prefix .ci
      - name: Move to the newest releases
        if: github.event_name == 'schedule'
        run: |
          npm install --prefix .ci ethers@latest viem@latest solc@latest
          go get github.com/ethereum/go-ethereum@latest
          go mod tidy
      - run: go install ./cmd/abidiff
      - name: Fixed and random cases
        working-directory: .ci
        run: ./differential --target "$TARGET" --known "known/$TARGET.json"
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: abidiff-${{ matrix.target }}
          path: out
  # The runner supplies the compiler: sol-core and yule on PATH, and SOLCORE_SRC and
  # SOLCORE_REV in its environment. Set the variable SOLCORE_RUNNER to its label.
  solcore:
    if: vars.SOLCORE_RUNNER != ''
    runs-on: ${{ vars.SOLCORE_RUNNER }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: npm ci --prefix .ci
      - run: go install ./cmd/abidiff
      - name: Fixed and random cases
        working-directory: .ci
        run: ./differential --target solcore --known known/solcore.json
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: abidiff-solcore
          path: out
