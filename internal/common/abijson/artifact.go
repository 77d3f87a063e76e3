package abijson

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The names that tools have for the two kinds of bytecode.
var (
	creationKeys = []string{"bytecode", "bin", "deploymentBytecode", "unlinked_binary", "creationBytecode",
		"creation_bytecode"}
	runtimeKeys = []string{"deployedBytecode", "bin-runtime", "bytecode_runtime", "runtimeBytecode",
		"deployed_bytecode"}
)

// artifact reads an object that has an ABI. Each tool has its own names for what lies beside it.
func artifact(o object, keys []string) (*Contract, error) {
	abi := o.first("abi", "ABI")
	if abi[0] == '"' { // explorers, and solc's combined JSON before 0.8
		abi = json.RawMessage(as[string](abi))
	}
	var entries []json.RawMessage
	if json.Unmarshal(abi, &entries) != nil {
		return nil, fmt.Errorf("%w; found %.60q there", ErrNoABI, abi)
	}
	c := &Contract{
		Name:   as[string](o.first("contractName", "ContractName")),
		Source: as[string](o.first("sourceName", "sourcePath", "sourceId", "file_path")),
		Compiler: cmp.Or(as[string](as[object](o["compiler"])["version"]),
			as[string](o.first("CompilerVersion", "compiler_version"))),
		Library: as[string](o["type"]) == "library",
	}
	if o["deployed_bytecode"] != nil { // Blockscout; in other files, "name" may be anything's
		c.Name = cmp.Or(c.Name, as[string](o["name"]))
		c.isFromExplorer = true
	}
	if compilation := as[object](o["compilation"]); compilation != nil { // Sourcify
		c.Compiler = cmp.Or(c.Compiler, as[string](compilation["compilerVersion"]))
		keys = []string{as[string](compilation.first("fullyQualifiedName", "name"))}
		c.isFromExplorer = true
	}
	c.nameFrom(keys)
	c.addEntries(entries)
	metadata := o.first("metadata")
	if text := as[string](metadata); text != "" {
		metadata = json.RawMessage(text)
	}
	c.addMetadata(as[object](metadata))

	// solc nests these under "evm", and Remix under "data".
	maps.Copy(o, as[object](o.first("evm", "data")))
	c.addSelectors(as[object](o.first("methodIdentifiers", "method_identifiers", "hashes")))
	c.Creation = c.code("creation", o.first(creationKeys...), o["linkReferences"], nil)
	c.Runtime = c.code("runtime", o.first(runtimeKeys...), o["deployedLinkReferences"], o["immutableReferences"])
	c.Runtime.SourceMap = cmp.Or(c.Runtime.SourceMap, as[string](o.first("deployedSourceMap", "srcmap-runtime")))
	return c, nil
}

func (c *Contract) nameFrom(keys []string) {
	switch {
	case len(keys) == 0 || c.Name != "":
	case len(keys) == 2:
		c.Source, c.Name = keys[0], keys[1]
	case strings.HasSuffix(keys[0], ".vy"):
		c.Source, c.Name = keys[0], stem(keys[0])
	default:
		colon := strings.LastIndex(keys[0], ":")
		c.Source, c.Name = keys[0][:max(colon, 0)], keys[0][colon+1:]
	}
}

// addMetadata takes what is still missing from solc's metadata, or from the top of a build-info file.
func (c *Contract) addMetadata(o object) {
	c.Compiler = cmp.Or(c.Compiler, as[string](as[object](o["compiler"])["version"]), as[string](o["solcLongVersion"]))
	if len(c.Sources) == 0 {
		c.Sources = slices.Sorted(maps.Keys(as[object](o["sources"])))
	}
	target := as[object](as[object](o["settings"])["compilationTarget"])
	if len(target) != 1 {
		return
	}
	for source, name := range target {
		c.Source, c.Name = cmp.Or(c.Source, source), cmp.Or(c.Name, as[string](name))
	}
}

func (c *Contract) addSelectors(listed object) {
	if len(listed) == 0 {
		return
	}
	c.Selectors = map[string]string{}
	for _, signature := range slices.Sorted(maps.Keys(listed)) {
		digits := strings.TrimPrefix(strings.ToLower(as[string](listed[signature])), "0x")
		if digits == "" || len(digits) > 8 || strings.Trim(digits, "0123456789abcdef") != "" {
			c.Unread = append(c.Unread,
				fmt.Sprintf("the selector listed for %.100q is not four bytes of hex", signature))
			continue
		}
		c.Selectors[signature] = fmt.Sprintf("%08s", digits) // Vyper drops leading zeros
	}
}

// code reads bytecode that is a string with its references beside it, or an object that holds them all.
func (c *Contract) code(which string, raw, links, immutables json.RawMessage) Code {
	var sourceMap string
	if o := as[object](raw); o != nil {
		// Sourcify has both what was compiled and what is on the chain, where the immutables are filled in
		// and the constructor's arguments follow the creation code.
		raw = o.first("object", "bytecode", "onchainBytecode", "recompiledBytecode")
		if which == "creation" && o.first("recompiledBytecode") != nil {
			raw = o["recompiledBytecode"]
		}
		links, immutables, sourceMap = o["linkReferences"], o["immutableReferences"], as[string](o["sourceMap"])
	}
	// Placeholders are found in the text, so references of another shape cost only the libraries' names.
	var references map[string]map[string][]Span
	_ = json.Unmarshal(links, &references)
	code, err := newCode(as[string](raw), references)
	code.SourceMap = sourceMap
	if len(raw) > 0 && raw[0] != '"' {
		err = errors.New("it is no string of hex")
	}
	if err == nil && immutables != nil {
		err = plainly(json.Unmarshal(immutables, &code.Immutables))
	}
	if err == nil {
		err = code.checkImmutables()
	}
	if err != nil {
		c.Unread = append(c.Unread, fmt.Sprintf("the %s bytecode: %v", which, err))
		return Code{}
	}
	return code
}

func (c Code) checkImmutables() error {
	for _, id := range slices.Sorted(maps.Keys(c.Immutables)) {
		for _, span := range c.Immutables[id] {
			if span.Start < 0 || span.Length < 0 || span.Length > len(c.Text)/2-span.Start {
				return fmt.Errorf("the immutable %.40q lies outside it", id)
			}
		}
	}
	return nil
}
