// Package induction is the argument from steps to whole values, on numbers: the check of each
// obligation on one step, and the walk that reaches every step. It knows nothing of laws.
//
// Depth 4 has too many cases to run. But a rule sees only its children's layouts and the lengths of their tails, so
// one run on stand-ins says what it does for all children that agree on those. docs/method.md draws an example.
//
// A step is one production in one state, run on the real rules with probes as children. A [Checker] runs the step's
// encoder (encoding.go) and its decoder (decoding.go), and its [Outcome] says which obligations held. A step assumes
// that each child is right where the rule put it. Those placements are the states that the [Walk] goes on to, until
// it finds no new one.
//
// These hold throughout:
//
//   - Every assumption is checked in its turn. A child that is put where the walk cannot follow fails the step.
//   - An obligation is checked only if those that it builds on hold, and otherwise fails with them.
//   - Work is committed in order, so the counts do not depend on the number of workers.
//   - A failing step is not yet a counterexample. Package laws looks for a whole case that confirms it.
package induction
