package lean

import (
	"fmt"

	"example.com/abicheck/model"
)

// stepHeartbeats bounds the work of one step, in Lean's unit of a thousand allocations.
const stepHeartbeats = 1_000_000

// A step is the proof of the induction's step for one shape and rule. Forms that have both alike share it.
type step struct {
	// form is the first that has it.
	form            form
	module, theorem string
}

// addSteps returns the step of each form.
func (p *Project) addSteps(g *grammar) (steps []step) {
	shared := map[string]step{}
	for _, f := range g.forms {
		key := f.shape + f.rule
		if _, isWritten := shared[key]; !isWritten {
			shared[key] = p.addStep(f)
		}
		steps = append(steps, shared[key])
	}
	return steps
}

func (p *Project) addStep(f form) step {
	name := identifier(f.Form)
	s := step{form: f, module: "Step." + name, theorem: "Proof." + name}
	imports := []string{"Loops"}
	if f.isChanged {
		imports = append(imports, "Own")
	}
	text := fmt.Sprintf("\nset_option maxHeartbeats %d in\ntheorem %s : Step %s %s := by\n  step\n",
		stepHeartbeats, s.theorem, f.rule, f.shape)
	byHand := "Hand." + name
	p.addModule(s.module, "The step for "+f.Name+". A copy in `"+pathOf(byHand)+"` is used instead, and is yours "+
		"to edit.", text, imports...)
	if p.has(pathOf(byHand)) {
		s.module = byHand
		p.byHand = append(p.byHand, pathOf(byHand))
	}
	p.steps[pathOf(s.module)] = s
	return s
}

func allStepPaths() (paths []string) {
	for _, d := range model.Dialects() {
		for _, f := range d.Forms() {
			paths = append(paths, pathOf("Step."+identifier(f)))
		}
	}
	return paths
}
