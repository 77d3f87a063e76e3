package compilers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// solcore is either compiler of Core Solidity. Both make Yul, which solc turns into code.
type solcore struct {
	dialect       model.Dialect
	syntax        *solcoreSyntax
	solc          solc
	std, revision string
	optimize      bool
}

// Solcore returns the target that runs sol-core, yule and solc. It reads SOLCORE_SRC, SOLCORE_REV and SOLC_OPTIMIZE.
func Solcore(ctx context.Context, options Options) (*Compiler, error) {
	return startSolcore(ctx, options, model.Solcore)
}

// SolcoreRS returns the target that runs solcore-rs's solcore, and solc. It reads the same variables.
func SolcoreRS(ctx context.Context, options Options) (*Compiler, error) {
	return startSolcore(ctx, options, model.SolcoreRS)
}

func (s solcore) programs() []string {
	if s.dialect == model.SolcoreRS {
		return []string{"solcore"}
	}
	return []string{"sol-core", "yule"}
}

func startSolcore(ctx context.Context, options Options, d model.Dialect) (*Compiler, error) {
	s := solcore{dialect: d, revision: cmp.Or(os.Getenv("SOLCORE_REV"), "(SOLCORE_REV is not set)"),
		optimize: os.Getenv("SOLC_OPTIMIZE") == "1"}
	var missing []error
	for _, tool := range s.programs() {
		if _, err := exec.LookPath(tool); err != nil {
			missing = append(missing, fmt.Errorf("%s is not on PATH: install it from github.com/argotorg/%s", tool, d))
		}
	}
	s.std, s.syntax = findStd(os.Getenv("SOLCORE_SRC"))
	if s.syntax == nil {
		missing = append(missing,
			fmt.Errorf("SOLCORE_SRC must name a checkout of %s, with std/std.sol or std/std.solc", d))
	}
	var err error
	s.solc, err = findSolc(ctx, options.Tools)
	if err := errors.Join(append(missing, err)...); err != nil {
		return nil, err
	}
	return newCompiler(ctx, s, options, 64), nil
}

// findStd returns the checkout's standard library, with the syntax that it is in.
func findStd(checkout string) (string, *solcoreSyntax) {
	std, err := filepath.Abs(filepath.Join(checkout, "std"))
	for _, syntax := range []*solcoreSyntax{&solSyntax, &solcSyntax} {
		_, errStd := os.Stat(filepath.Join(std, "std"+syntax.extension))
		if checkout != "" && cmp.Or(err, errStd) == nil {
			return std, syntax
		}
	}
	return "", nil
}

func (s solcore) identity() string {
	var files []string
	err := filepath.WalkDir(s.std+string(filepath.Separator), func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files = append(files, path)
		}
		return err
	})
	digest := digestOf(s.programs(), files)
	if err != nil || digest == "" || s.solc.digest == "" {
		return ""
	}
	return fmt.Sprint(digest, s.solc.digest, s.optimize)
}

// maxStack is the most words that a value may take on the stack. Each word more adds
// minutes to the cover suite, and at twice this solc starts to find the Yul too deep.
const maxStack = 6

func (s solcore) Info() diff.Info {
	elements := "word, address, bytes4, bytes32, bytes, string or such arrays"
	decoded := "no array but of one-word atoms"
	if s.dialect == model.SolcoreRS {
		elements, decoded = "word", "no unit or sum outside an enum"
	}
	info := diff.Info{Name: s.dialect.String(), Version: s.revision + " with solc " + s.solc.version,
		Dialect: s.dialect, Compiler: true, DearDecoding: true, Policy: new(s.dialect.Policy()), Caveat: s.caveat(),
		Variants: []string{"encoding in fresh memory, and in used memory"},
		Fragment: fmt.Sprintf("values of up to %d stack words; arrays of %s; no tup in an enum. "+
			"A type is also decoded if it has no tup, and %s; past the 500 smallest cases, only about every eighth is.",
			maxStack, elements, decoded)}
	if s.hasMemoryChecks() {
		info.Ops = []protocol.Op{protocol.Packed}
		info.Variants = append(info.Variants, "decoding from calldata, and to depth 1 also from memory")
	}
	return info
}

// hasMemoryChecks reports whether the standard library's concat and memory reader are tested. Their source has been
// compiled only by Solcore with the .solc syntax.
func (s solcore) hasMemoryChecks() bool { return s.dialect == model.Solcore && s.syntax == &solcSyntax }

func (s solcore) unchecked() []string {
	always := []string{"calldata arrays", "methods with several parameters"}
	if s.hasMemoryChecks() {
		return append(always, "damaged wires in memory")
	}
	return append(always, "decoding from memory", "packing")
}

func (s solcore) caveat() string {
	switch {
	case s.dialect == model.SolcoreRS:
		return "This target has never been run against a solcore-rs that it fits. It follows the sources of " +
			"revision c096364d, so a divergence may be abidiff's fault. Revision a9b70c2d is too old for it."
	case s.syntax == &solSyntax:
		return "abidiff's .sol source has been compiled only by Solcore 23dbcdda with the parser of 0976798e, " +
			"so a case that a later compiler refuses may be abidiff's fault."
	}
	return ""
}

func (s solcore) Supports(t *model.Type) bool {
	return stackWords(t) <= maxStack && !suite.Has(t, func(t *model.Type) bool {
		if t.Kind != model.Array {
			return t.Kind == model.Enum && suite.Has(t, isTup)
		}
		if s.dialect == model.SolcoreRS {
			return t.Parts[0].Signature() != "uint256" || !t.Parts[0].Kind.IsAtom()
		}
		element := t.Parts[0].Kind
		return element == model.Unit || element == model.Bool || !element.IsAtom() && element != model.Array
	})
}

func isTup(t *model.Type) bool { return t.Kind == model.Tup }

func (s solcore) decodable(t *model.Type) bool {
	if s.dialect == model.SolcoreRS && !isRustParameter(t) {
		return false
	}
	return !suite.Has(t, func(t *model.Type) bool {
		return isTup(t) || t.Kind == model.Array && t.Parts[0].Bits() == 0
	})
}

// isRustParameter reports whether solcore-rs's dispatcher takes the type.
func isRustParameter(t *model.Type) bool {
	if t.Kind == model.Pair {
		return isRustParameter(t.Parts[0]) && isRustParameter(t.Parts[1])
	}
	return t.Kind != model.Unit && t.Kind != model.Sum
}

// stackWords follows the compiler's own representation: a pointer for what is in memory, and nested binary sums.
func stackWords(t *model.Type) (words int) {
	if t.Kind == model.Unit {
		return 0
	} else if t.Kind.IsAtom() || t.Kind == model.Array {
		return 1
	}
	for i := len(t.Parts) - 1; i >= 0; i-- {
		if part := stackWords(t.Parts[i]); t.Kind.IsChoice() && i < len(t.Parts)-1 {
			words = 1 + max(words, part)
		} else {
			words += part
		}
	}
	return words
}

func (solcore) revertData(l model.Leniency) ([]byte, bool) {
	data, known := map[model.Leniency][]byte{
		model.BoolWord: {0x05, 0x57, 0xdb, 0xbf}, model.Truncated: {0x08, 0x63, 0x85, 0x56},
	}[l]
	return data, known
}

func (s solcore) compile(ctx context.Context, dir, source string, log *child.Tail) ([]build, error) {
	in := func(name string) string { return filepath.Join(dir, name) }
	main := in("main" + s.syntax.extension)
	if err := os.WriteFile(main, []byte(source), 0o600); err != nil {
		return nil, err
	}
	steps := [][]string{
		{"sol-core", "-f", main, "--root", dir, "-i", s.std, "-o", dir},
		{"yule", in("output1.hull"), "-o", in("main.yul")},
	}
	if s.dialect == model.SolcoreRS {
		steps = [][]string{{"solcore", main, "--std-root", s.std, "--emit-yul=" + in("main.yul")}}
	}
	for _, argv := range steps {
		if err := s.solc.run(ctx, log, nil, nil, argv...); err != nil {
			return nil, err
		}
	}
	yul, err := os.ReadFile(in("main.yul"))
	if err != nil {
		return nil, &compileError{"no Yul was written: " + log.String()}
	}
	creation, err := s.solc.compile(ctx, dir, "Yul", string(yul), false, s.optimize, log)
	return []build{{Creation: creation}}, err
}
