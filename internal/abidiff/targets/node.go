package targets

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"

	"example.com/abicheck/internal/abidiff/diff"
)

// An npmLibrary is a target with its package, and the expression that makes a call of it.
type npmLibrary struct {
	name, pkg, imports string
	expression         func(c call) string
}

func init() {
	for _, l := range []npmLibrary{
		{"ethers", "ethers", "import { ethers } from \"ethers\";\nconst lib = ethers.utils ?? ethers; // 5 or 6",
			ethersCall},
		{"viem", "viem", `import * as viem from "viem";`, viemCall},
		{"web3", "web3-eth-abi",
			"import * as exported from \"web3-eth-abi\";\nconst abi = exported.default ?? exported; // 1 or 4",
			web3Call},
	} {
		registerLibrary(l.name, l.prepare)
	}
}

// prepare finds the package from the current folder, or installs the one that is asked for.
func (l npmLibrary) prepare(ctx context.Context, o LibraryOptions) (run launch, err error) {
	from, err := parseSource(o.Source)
	err = cmp.Or(err, need(l.name, "Node.js, and then run `npm install "+l.pkg+"` in this folder", "node"))
	if err != nil {
		return run, err
	}
	if from != (source{}) {
		spec := l.pkg + "@" + cmp.Or(from.release, "file:"+from.checkout)
		install := []string{"npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", spec}
		run.dir, err = project{name: l.name, files: map[string]string{"package.json": "{}"},
			steps: [][]string{install}}.build(ctx)
		if err != nil {
			return run, err
		}
	}
	if run.version, err = installedVersion(run.dir, l.pkg); err != nil {
		return run, err
	}
	// Given as text, the script resolves its imports from the folder that it runs in.
	script := adapterSource("serve.mjs") + importServe.ReplaceAllString(adapterSource(l.name+".mjs"), "")
	heap := "--max-old-space-size=" + strconv.Itoa(o.MemoryMiB/4) // 0 is Node's default
	run.argv = []string{"node", heap, "--input-type=module", "--eval", script}
	run.snippet = func(c call) diff.Reproduction {
		// console.log would hide what is deep or long.
		source := l.imports + "\nconsole.dir(" + l.expression(c) + ", { depth: null, maxArrayLength: null });"
		if c.way != "" {
			source += "\n// This is the usual way to make the call. The finding is for another: " + c.way + "."
		}
		return program("js", ".mjs", source)
	}
	return run, nil
}

var importServe = regexp.MustCompile(`import \{.*\} from './serve.mjs';`)

// installedVersion looks where Node does: in the folder's node_modules, and in those above it.
func installedVersion(dir, pkg string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for dir = start; ; dir = filepath.Dir(dir) {
		if data, err := os.ReadFile(filepath.Join(dir, "node_modules", pkg, "package.json")); err == nil {
			var manifest struct{ Version string }
			err := json.Unmarshal(data, &manifest)
			return manifest.Version, err
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%s is not installed in %s: run `npm install %[1]s` there, or give --library",
				pkg, start)
		}
	}
}
