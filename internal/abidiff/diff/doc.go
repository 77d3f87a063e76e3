// Package diff sends cases to a real implementation, compares its answers with
// the model's, and groups what differs by cause.
//
// [Run] makes a [Job] of each task, with the model's answer and some damaged wires, and gives the jobs to a [Target],
// smallest first. An answer that is not the model's is a [Divergence]. One bug makes thousands of those, so the
// smallest is shrunk (shrink.go) and made into a pattern (pattern.go), which takes in the others that it explains
// (group.go). A known list says which are accepted (known.go), and [NewReport] lays out the rest.
//
// These hold throughout:
//
//   - A case is run or it is counted: as outside the target's fragment, past the limit, or skipped after a crash.
//   - A run that was stopped, or that ran no case, never agrees.
//   - To accept a damaged wire counts only under a policy or a known list. To give it a wrong value always counts.
//   - What is stored to be compared later is notation and stable names, and never a sentence.
package diff
