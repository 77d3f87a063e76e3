name: ABI compatibility
on: [pull_request]
permissions:
  contents: read
jobs:
  compat:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      # Your own build. Hardhat writes artifacts/, and Foundry out/.
      - run: npm ci && npx hardhat compile
      # abi/released has the artifacts of the last release. abi/accepted.json is a report of
      # `abicheck compat --format json` with the changes that you mean to make. Leave --known out until there are some.
      - uses: OWNER/abicheck@main
        with:
          run: abicheck compat abi/released artifacts --known abi/accepted.json --format markdown
