module example.com/abicheck

go 1.26.8

require (
	al.essio.dev/pkg/shellescape v1.6.1
	github.com/google/renameio/v2 v2.0.2
	github.com/holiman/uint256 v1.3.2
	golang.org/x/crypto v0.60.0
	golang.org/x/sync v0.12.0
	gonum.org/v1/gonum v0.17.0
)

require golang.org/x/sys v0.50.0 // indirect
