// Package bounded checks the inductive laws on whole cases. Package claim states them.
//
// It is the direct method, the cross-check of the induction, and the judge of whether a failing step is a real
// counterexample. So it is trusted: a case that it passes in error makes a green report false.
//
// A [Checker] takes one case at a time. It encodes the case, leaves it out if it breaks a side condition, and asks
// each [Law] for an [Outcome]. The laws share a [Subject], which makes each run of the codec when a law first asks
// for it. The lemmas speak of parts, so each part is also encoded alone, where its parent put it, and decoded with
// junk all around it (parts.go).
//
// Three shortcuts skip runs that would be repeats, and each assumes that rules keep no state. A part that has passed
// at a placement is not run there again. A choice takes the lemmas' results from a lookalike, which is a case that
// differs only in branches that are not selected (lookalikes.go). Policies share a run if they agree on all that it
// looked at.
//
// These hold throughout:
//
//   - A law's [Tally] counts only the cases that met its hypotheses, so a vacuous law shows as one with no cases.
//   - The shortcuts remember only passes, and T1 is run on every case.
//   - A panic in a rule is the failure of that case.
//   - No explanation is worded while checking. [Show] runs a failure again, and words it then.
package bounded
