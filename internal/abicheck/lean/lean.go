// Package lean writes a Lake project in which Lean's kernel checks the round trip of some rules, and builds it.
//
// The project has three sorts of module.
//
//	trusted, fixed     Spec: what a rule can do, the codec that rules make, and the claims
//	trusted, written   Stock and Own: the rules' Go source, statement by statement; Grammar: the dialect's forms
//	not trusted        the induction, one tactic, and a module for each form that runs the tactic on its rule
//
// Three modules keep the trusted ones honest. Guards runs their encoder and decoder against the Go codec, on values of
// every form and on damaged wires. A rule may have a path that those values miss, so Primitives does the same for rules
// that use every method and operator. Witnesses shows that the theorem's hypotheses can be met, and are needed.
//
// A module's text depends on as little as it can, so that Lake rebuilds only what a change of rules touches.
// A project counts as accepted only if all of it was translated, all of it builds, and Audit.lean then finds that each
// theorem states its claim and rests on Lean's three standard axioms at most. That program runs apart from the build,
// since a proof by hand can change what the text of any module that imports it means.
package lean

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/laws"
)

// Version is the release of Lean that the project is written for.
const Version = "4.33.0"

//go:embed project
var fixed embed.FS

// A Project is a Lake project for one dialect and its rules.
type Project struct {
	folder string
	// files has the text of each, by its path in the folder.
	files map[string]string
	// claims has the theorems of the root module.
	claims []claim
	// byHand has the path of each step's file that is the user's.
	byHand []string
	// steps says what an error in a file is about, by its path. guards does so for a line, by its text.
	steps  map[string]step
	guards map[string]string
	// comparisons counts the encodings and decodings in the guards.
	comparisons int
	// gaps has what could not be said in Lean.
	gaps []laws.LeanFailure
}

// New makes the project that belongs in a folder. It reads there only which steps have a proof by hand.
func New(folder string, rules *interp.Rules) (*Project, error) {
	p := &Project{folder: folder, files: map[string]string{}, steps: map[string]step{}, guards: map[string]string{}}
	if err := errors.Join(p.addFixed(), p.addPrimitives()); err != nil {
		return nil, err
	}
	g := translate(rules)
	p.gaps = append(p.gaps, g.gaps...)
	p.addModule("Stock", "The dialects' own rules, translated from Go.", g.stock, "Spec")
	p.addModule("Own", "The changed rules, translated from Go.", g.own, "Stock")
	p.addModule("Grammar", "The forms of the dialect "+g.dialect.String()+", with their rules.", g.text, "Own")
	samples := g.samples()
	p.addModule("Guards", "What the Go codec does, with offsets in words.", p.guardsOf(g, samples),
		"Grammar", "Compare")
	p.addRoot(p.addSteps(g), p.addWitnesses(g, samples))
	return p, nil
}

func (p *Project) addFixed() error {
	return fs.WalkDir(fixed, "project", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fixed.ReadFile(path)
		p.files[strings.TrimPrefix(path, "project/")] = string(text)
		return err
	})
}

// addModule writes a module of the namespace Abi.
func (p *Project) addModule(name, about, text string, imports ...string) {
	var b strings.Builder
	for _, module := range imports {
		b.WriteString("import Abi." + module + "\n")
	}
	b.WriteString("/-! " + about + " abicheck writes this file on each run. -/\n")
	b.WriteString("set_option linter.unusedVariables false\nnamespace Abi\n" + text + "\nend Abi\n")
	p.files[pathOf(name)] = b.String()
}

// pathOf returns the file of a module under Abi, or of Abi itself if the name is empty.
func pathOf(module string) string {
	return strings.TrimSuffix("Abi/"+strings.ReplaceAll(module, ".", "/"), "/") + ".lean"
}

func (p *Project) addRoot(steps []step, witnessed []claim) {
	var text strings.Builder
	imports := []string{"Induction", "Guards", "Primitives", "Witnesses"}
	text.WriteString("\ntheorem steps : Steps grammar :=\n")
	for _, s := range steps {
		if !slices.Contains(imports, s.module) {
			imports = append(imports, s.module)
		}
		text.WriteString("  Steps.cons " + s.theorem + " <|\n")
	}
	text.WriteString("  Steps.nil\n\n")
	p.claims = append([]claim{
		{"decode_encode_fits", "DecodeEncodeFits", "steps.fits"},
		{"decode_encode_static", "DecodeEncodeStatic", "steps.static"},
		{"decode_encode_dynamic", "DecodeEncodeDynamic", "steps.dynamic"},
		{"decode_encode_arguments", "DecodeEncodeArguments", "steps.arguments"},
		{"encode_succeeds", "EncodeSucceeds", "steps.succeeds"},
	}, witnessed...)
	for _, c := range p.claims {
		fmt.Fprintf(&text, "theorem %s : %s grammar := %s\n#print axioms %[1]s\n", c.name, c.statement, c.proof)
	}
	p.addModule("", "The claims of `Abi/Spec.lean`, for the forms of `Abi/Grammar.lean`.", text.String(), imports...)
}

// A claim is a theorem of the root module. Its statement is in Spec.
type claim struct{ name, statement, proof string }
