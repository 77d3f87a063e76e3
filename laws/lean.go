package laws

// A LeanProof is what Lean made of the project that `abicheck prove --lean` wrote.
type LeanProof struct {
	// Accepted is set if Lean built the whole project, and each theorem states its claim and rests on Lean's standard
	// axioms at most.
	Accepted bool `json:"accepted"`
	// Version is Lean's own, and Project is the folder.
	Version string `json:"version"`
	Project string `json:"project"`
	// Theorems has those that Lean checked, and Axioms all that they rest on. Both are from Lean's output.
	Theorems []string `json:"theorems,omitempty"`
	Axioms   []string `json:"axioms,omitempty"`
	// Guards counts the encodings and decodings on which Lean's definitions agreed with the Go codec.
	Guards int `json:"guards"`
	// ByHand has the project's files that the user wrote and the proof uses. They are trusted, since they can run code.
	ByHand []string `json:"byHand,omitempty"`
	// NotCovered says what the theorems leave out, even if they are accepted.
	NotCovered []string `json:"notCovered,omitempty"`
	// Failures says why the project was not accepted.
	Failures []LeanFailure `json:"failures,omitempty"`
}

// A LeanFailure is one part of a Lean project that was not translated, or not accepted.
type LeanFailure struct {
	// Where is the file and line of the rule, or else of the project.
	Where string `json:"where"`
	// Says is one or more whole sentences.
	Says string `json:"says"`
}

// AddLean adds Lean's result to a proof. Unless Lean accepted it, the verdict is no longer green.
func (r *Result) AddLean(lean *LeanProof) {
	r.Proof.Lean = lean
	r.conclude()
}

func (r *Result) isRejectedByLean() bool {
	return r.Proof != nil && r.Proof.Lean != nil && !r.Proof.Lean.Accepted
}
