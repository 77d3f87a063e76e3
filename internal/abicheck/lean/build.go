package lean

import (
	"context"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/laws"
)

// standardAxioms are those of Lean's logic. A sorry or a native_decide would show as another.
var standardAxioms = []string{"Classical.choice", "Quot.sound", "propext"}

// notCovered says where Lean's model and the Go codec part.
var notCovered = []string{
	"The wire with offsets in bytes, which the EVM uses. Lean counts offsets in words, so it accepts a rule that " +
		"is wrong only in bytes. Only the solver's law decode_encode_bytes covers that wire.",
	"Overflow of Go's 64 bits. A rule's numbers are unbounded in Lean, so the theorems say nothing of a Go rule " +
		"whose arithmetic wraps. Only the solver's run checks that, and its verdict stands.",
}

var (
	versionLine = regexp.MustCompile(`Lean version ([^)\s]+)`)
	// auditLine has a theorem, the claim that it states, and its axioms.
	auditLine = regexp.MustCompile(`(?m)^(\w+) proves (\w+) from \[(.*)\]$`)
	// errorLine has the file, the line, the message, and the name of the first goal if the message lists goals.
	errorLine = regexp.MustCompile(`(?m)^error: (Abi[\w/]*\.lean):(\d+):\d+: (.*)(?:\ncase ([\w.]+))?`)
)

// FindLake says what to install if the written project cannot be built.
func (p *Project) FindLake() error {
	if _, err := exec.LookPath("lake"); err != nil {
		return fmt.Errorf("the Lean project is in %s, but there is no lake on PATH to build it: install Lean %s, "+
			"with elan or as conda-forge's lean4", p.folder, Version)
	}
	return nil
}

// Build has Lake build the written project.
func (p *Project) Build(ctx context.Context) *laws.LeanProof {
	about, _ := p.lake(ctx, "--version") // if this fails, so does the build
	output, err := p.lake(ctx, "build", "--no-ansi")
	if err == nil {
		output, err = p.audit(ctx)
	}
	proof := p.judge(output, err)
	if version := versionLine.FindStringSubmatch(about); version != nil {
		proof.Version = version[1]
	}
	switch {
	case proof.Accepted:
	case ctx.Err() != nil:
		proof.Failures = append(proof.Failures, laws.LeanFailure{Where: p.folder, Says: "The build was stopped."})
	case proof.Version != Version:
		proof.Failures = append(proof.Failures, laws.LeanFailure{Where: "lean-toolchain",
			Says: "The project is written for Lean " + Version + ", and the lake on PATH is another's."})
	}
	return proof
}

func (p *Project) lake(ctx context.Context, args ...string) (string, error) {
	cmd := child.Command(ctx, append([]string{"lake"}, args...))
	cmd.Dir = p.folder
	output, err := cmd.CombinedOutput()
	return strings.ReplaceAll(string(output), "\r\n", "\n"), err
}

func (p *Project) audit(ctx context.Context) (string, error) {
	args := []string{"env", "lean", "--run", "Audit.lean"}
	for _, c := range p.claims {
		args = append(args, c.name, c.statement)
	}
	return p.lake(ctx, args...)
}

// judge reads the output of the audit, or else that of what failed, with its error.
func (p *Project) judge(output string, err error) *laws.LeanProof {
	proof := &laws.LeanProof{Project: p.folder, ByHand: p.byHand, NotCovered: notCovered}
	switch {
	case len(p.gaps) > 0: // Lean's errors would only follow from these
		proof.Failures = slices.Clone(p.gaps)
	case err != nil:
		proof.Failures = p.errorsIn(output, err)
	default:
		proof.Guards = p.comparisons
		p.readAudit(output, proof)
	}
	proof.Accepted = len(proof.Failures) == 0
	return proof
}

func (p *Project) readAudit(output string, proof *laws.LeanProof) {
	reported, all := map[string][]string{}, map[string]bool{}
	for _, match := range auditLine.FindAllStringSubmatch(output, -1) {
		reported[match[1]+" "+match[2]] = strings.Fields(strings.ReplaceAll(match[3], ",", " "))
	}
	for _, c := range p.claims {
		axioms, isReported := reported[c.name+" "+c.statement]
		for _, axiom := range axioms {
			all[axiom] = true
		}
		others := slices.DeleteFunc(axioms, func(axiom string) bool { return slices.Contains(standardAxioms, axiom) })
		failure := laws.LeanFailure{Where: pathOf("")}
		switch {
		case !isReported:
			failure.Says = "The built project has no theorem " + c.name + " that states " + c.statement + "."
		case len(others) > 0:
			failure.Says = c.name + " rests on " + strings.Join(others, ", ") + ", beyond Lean's standard axioms."
		default:
			proof.Theorems = append(proof.Theorems, c.name)
			continue
		}
		proof.Failures = append(proof.Failures, failure)
	}
	proof.Axioms = slices.Sorted(maps.Keys(all))
}

// errorsIn gives the first error of each file, in the order of the files' names.
func (p *Project) errorsIn(output string, err error) (failures []laws.LeanFailure) {
	first := map[string][]string{}
	for _, match := range errorLine.FindAllStringSubmatch(output, -1) {
		if first[match[1]] == nil {
			first[match[1]] = match
		}
	}
	for _, path := range slices.Sorted(maps.Keys(first)) {
		line, _ := strconv.Atoi(first[path][2]) // it has only digits
		failures = append(failures, p.failureAt(path, line, first[path][3], first[path][4]))
	}
	if failures != nil {
		return failures
	}
	reason := err.Error()
	if _, after, found := strings.Cut(output, "error: "); found {
		reason, _, _ = strings.Cut(after, "\n")
	}
	return []laws.LeanFailure{{Where: p.folder, Says: "lake failed: " + reason + "."}}
}

func (p *Project) failureAt(path string, line int, message, goal string) laws.LeanFailure {
	where := path + ":" + strconv.Itoa(line)
	if s, isStep := p.steps[path]; isStep {
		says := "The step for " + s.form.Name + " is not proved"
		if others := s.form.where[1:]; len(others) > 0 {
			says += " (the rule is also at " + strings.Join(others, " and ") + ")"
		}
		says += ". " + stoppedAt(goal, message) + " See " + where + "."
		return laws.LeanFailure{Where: s.form.where[0], Says: says}
	}
	if name, isGuard := p.guards[p.lineAt(path, line)]; isGuard {
		return laws.LeanFailure{Where: where, Says: "Lean's definitions and the Go codec differ on " + name + "."}
	}
	return laws.LeanFailure{Where: where, Says: "Lean says: " + message}
}

// lineAt returns a line of a written file, if there is one of that number.
func (p *Project) lineAt(path string, number int) string {
	lines := strings.Split(p.files[path], "\n")
	if number < 1 || number > len(lines) {
		return ""
	}
	return lines[number-1]
}

// stoppedAt explains the name that the tactic gives a goal which it cannot close.
func stoppedAt(goal, message string) string {
	switch owner, _, _ := strings.Cut(goal, "."); owner {
	case "Layout":
		return "The tactic stopped before any call of the Writer or the Reader."
	case "forIn":
		return "The tactic stopped at or after a loop."
	case "Writer", "Reader":
		return "The tactic stopped at or after a call of " + goal + "."
	}
	return "Lean says: " + message + "."
}
