package laws

// A Cause is one fault in the rules, however many laws it breaks or leaves open.
type Cause struct {
	// Rule names the function, such as "Array.Encode", and Where is a file and line in it.
	Rule  string `json:"rule,omitempty"`
	Where string `json:"where,omitempty"`
	// Says is one sentence on what went wrong there.
	Says string `json:"says"`
	// Laws names the laws that are violated or incomplete because of it.
	Laws []string `json:"laws,omitempty"`
}

// A Specification is the layout that a proof is about, as the rules drew it when they ran on symbols.
type Specification struct {
	// Source is the change to the dialect's rules, if there is one.
	Source *RulesSource `json:"source,omitempty"`
	// Forms has those with a changed rule first.
	Forms []FormLayout `json:"forms"`
}

// A RulesSource is a rules file, or the function that plants a fault.
type RulesSource struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// SHA256 is the hash of Text, in hex.
	SHA256 string `json:"sha256"`
}

// A FormLayout is what the rules do with one constructor or atom.
type FormLayout struct {
	// Form is the grammar's name for it, and Rule is its field in [model.Rules].
	Form string `json:"form"`
	Rule string `json:"rule"`
	// Changed names the functions that are not the dialect's own, and Stock is then the dialect's layout.
	Changed []string `json:"changed,omitempty"`
	Layout
	Stock *Layout `json:"stock,omitempty"`
}

// A Layout is one rule, in pictures and words.
type Layout struct{}
