version: "2"
linters:
  enable: [errorlint, nilerr, unconvert, usetesting]
formatters:
  enable: [gofmt]
