// Package interp runs layout rules from their Go source. On numbers it lets any command take a rules
// file with no Go toolchain. On symbols it gives the prover the very code that the codec runs, so there
// is no second copy of a rule to drift from the first. docs/rules.md describes the subset of Go.
//
// # From source to a run
//
// [Load] parses the stock rules and a change, bounds their size (bounds.go), and has go/types check them
// against the part of package model that a rule may see (api.go). It then compiles each function into
// a tree of Go closures (statements.go, expressions.go, operators.go, calls.go), and refuses with its
// line whatever is outside the subset. [Program.Rules] runs the change on a dialect's table of rules.
//
// A machine is the state of one call of one rule. Its numbers are [smt.Int] terms, which compute as Go's
// ints do while they have no symbols, so one evaluator serves both kinds of run:
//
//	              conditions        Writer and Reader
//	on numbers    are constants     are the real ones (real.go)
//	on symbols    go to an Oracle   are the prover's (hosts.go)
//
// A run on symbols follows one path, and the prover runs the rule again for each other. Two things keep
// the paths few. Where the right side of && or || can neither fail nor have an effect, both sides become
// one formula. Where an if in a loop only assigns numbers, both branches run, and their results are merged.
//
// # Invariants
//
// A run does what the compiled rule does, or it ends in an [*Error]. A [Panic] means that the compiled
// rule panics too. Package rulesfuzz tests this against the Go compiler. In particular:
//
//   - A term is exact. Each carries a bound on its size in the real codec, and arithmetic whose bound
//     passes 64 bits is refused, since the solver's integers do not wrap.
//   - A function literal has a copy of the variables around it, and nothing may write them once it
//     has (captures.go). Structs and slices never change, so a copy of one is only a pointer.
//   - Only two things change in place: a Word, and the table of rules while the change runs. Each belongs to
//     the machine that made it, and no other may write it. So a rule keeps no state between calls.
//   - The item of Each, which the prover runs after its rule has returned, cannot tell (each.go).
//   - Every call and every turn of a loop costs steps, and a run has only so many ([MaxSteps]).
package interp
