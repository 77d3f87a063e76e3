// Package prove proves the laws of [claim.Inductive] for every type. It runs the rules' own source on symbols,
// and has an SMT solver check each step of an induction on types. docs/proof.md has the argument.
//
// # From the grammar to a verdict
//
//	forms     every outline of every row of the dialect's grammar               forms.go
//	steps     for each, one round trip per branch, and one that decodes first   roundtrip.go, dual.go
//	paths     a step is run again for each way that its conditions can go       path.go
//	goals     what a path must show, each under the name of an obligation       goals.go, step.go
//	cases     the solver's numbers for a false goal, as a type and a value      examples.go, cases.go
//	verdict   counts for each law, counterexamples, and one cause per fault     describe.go, refute.go, causes.go
//
// A step lays a node out over parts of any layout, and places it anywhere. The rules then run against a [writer]
// and a [reader] that keep lists of spans and placements in place of a wire. A child is never run. It is a head
// of its layout's width and a tail of any length, and the induction's hypothesis speaks for it.
//
// # Invariants
//
//   - A path assumes only the hypothesis and the conditions that it took. A goal is never assumed, so the goals
//     can be checked together at the path's end.
//   - A shortcut changes no outcome. There are two, in summary.go and in [anyWords.visit], and tests run without them.
//   - Only "unsat" proves a goal or drops a path, and a path counts only once the solver finds a case that takes it.
//   - Only the real codec refutes. A false goal that no case confirms makes a law incomplete.
//   - Whatever did not run shows in the verdict: a step that gave up, a form with no value, a changed rule that
//     no form has.
//   - Nothing here lists kinds. What a form's values are like comes from the model.
//
// The meaning given to the Writer and Reader is trusted, so each proof also runs concrete cases of every form on
// the real codec (samples.go), and a test runs the solver's numbers for each path on the real Writer and Reader.
package prove
