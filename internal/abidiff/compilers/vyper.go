package compilers

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

type vyper struct {
	Tools
	version string
	// decoder is the release's name for abi_decode.
	decoder string
}

// decoderNames are the built-in's names, the newest first. It was renamed between two release candidates of 0.4.0.
var decoderNames = []string{"abi_decode", "_abi_decode"}

// Vyper returns the target that compiles with the vyper that python3 has.
func Vyper(ctx context.Context, options Options) (*Compiler, error) {
	var log child.Tail
	if err := options.run(ctx, &log, nil, nil, "python3", "-m", "vyper", "--version"); err != nil {
		return nil, fmt.Errorf("cannot run vyper (%s): run `python3 -m pip install vyper`", err.Error())
	}
	v := vyper{Tools: options.Tools, version: vyperVersion.FindString(log.String())}
	var err error
	if v.decoder, err = v.findDecoder(ctx, decoderNames); err != nil {
		return nil, err
	}
	return newCompiler(ctx, v, options, 48), nil
}

var vyperVersion = regexp.MustCompile(versionPattern.String() + `((a|b|rc)[0-9]+)?`)

// findDecoder asks the compiler, so that a name which it lacks is never taken for its fault.
func (v vyper) findDecoder(ctx context.Context, names []string) (string, error) {
	dir, err := os.MkdirTemp("", "abidiff")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	const trial = "@external\ndef f(wire: Bytes[32]) -> uint256:\n    return %s(wire, uint256)\n"
	for _, name := range names {
		if _, err = v.compile(ctx, dir, fmt.Sprintf(trial, name), &child.Tail{}); err == nil {
			return name, nil
		}
	}
	return "", fmt.Errorf("vyper %s compiles neither %s, so abidiff cannot test it: %s", v.version,
		strings.Join(names, " nor "), err.Error())
}

func (v vyper) Info() diff.Info {
	return diff.Info{Name: "vyper", Version: v.version, Dialect: model.Solidity, Compiler: true,
		Policy:   new(model.SolcPolicy),
		Ops:      []protocol.Op{protocol.Arguments, protocol.Resource},
		Variants: []string{"parameters, and abi_decode"},
		Fragment: "every type without function, (), T[0], or a T[k] of byte strings. " +
			"Bytes, String and DynArray get bounds a little above each case's lengths."}
}

// asParameters is the variant in which a wire is a method's own calldata.
const asParameters = "parameters"

// Policies implements [diff.Lax]. Vyper checks only that calldata holds the parameters' head. It follows any offset
// there, and reads zeros past the end.
func (vyper) Policies() map[string]model.Policy {
	return map[string]model.Policy{asParameters: model.SolcCalldataPolicy | 1<<model.Truncated}
}

func (vyper) Supports(t *model.Type) bool {
	return !suite.ZeroSize(t) && !suite.Has(t, func(t *model.Type) bool {
		return t.Kind == model.Function || t.Kind == model.FixedArray && isByteString(t.Parts[0])
	})
}

func isByteString(t *model.Type) bool { return t.Kind == model.Bytes || t.Kind == model.String }

func (vyper) revertData(model.Leniency) ([]byte, bool) { return nil, true }

func (vyper) unchecked() []string {
	return []string{"abi_encode", "abi_decode of several values", "the decoding of return data",
		"constructor arguments"}
}

// identity is empty: the version does not change when a checkout does.
func (vyper) identity() string { return "" }

func (v vyper) compile(ctx context.Context, dir, source string, log *child.Tail) ([]build, error) {
	path := filepath.Join(dir, "main.vy")
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
		return nil, err
	}
	var printed bytes.Buffer
	if err := v.run(ctx, log, nil, &printed, "python3", "-m", "vyper", "-f", "bytecode", path); err != nil {
		return nil, err
	}
	var creation protocol.Bytes
	if err := creation.UnmarshalText([]byte(strings.TrimSpace(printed.String()))); err != nil {
		return nil, &compileError{fmt.Sprintf("vyper printed no bytecode: %.200q", &printed)}
	}
	return []build{{Creation: creation}}, nil
}
