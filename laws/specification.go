package laws

import "example.com/abicheck/model"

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
	// MaxParts is the most members or constructors in a type that it was made from. A rule may treat more otherwise.
	MaxParts int `json:"maxParts,omitempty"`
}

// A RulesSource is a rules file, or the function that plants a fault.
type RulesSource struct {
	Name string `json:"name"`
	Text string `json:"text"`
	// SHA256 is the hash of Text, in hex.
	SHA256 string `json:"sha256"`
}

// A FormLayout is what the rules do with one row of the grammar.
type FormLayout struct {
	// Form is the grammar's name for it, and Rule is its field in [model.Rules].
	Form string `json:"form"`
	Rule string `json:"rule"`
	// Changed names what is not the dialect's own, such as "Encode (rules.go:7)". Stock is then the dialect's layout.
	Changed []string `json:"changed,omitempty"`
	Layout  Layout   `json:"layout"`
	Stock   *Layout  `json:"stock,omitempty"`
}

// A Layout is one rule, in pictures and words.
type Layout struct {
	Drawings []Drawing `json:"drawings,omitempty"`
	// LetsThrough has each way in which the decoder, if its policy allows, accepts what is no encoding.
	LetsThrough []Tolerance `json:"letsThrough,omitempty"`
	// Missing says why some paths are not drawn, if some are not.
	Missing string `json:"missing,omitempty"`
}

// A Drawing is what an encoder writes on one path, or on several that write the same.
//
// Its formulas count words. H(a) and T(a) are the lengths of a's head and tail, n is the value's length,
// and branch is the number of its constructor. A type's parts are a, b and c, and a list's elements a[0] to a[i].
type Drawing struct {
	// Types has the types that it is drawn for, as in "pair(a,b)".
	Types []string `json:"types"`
	// When has alternatives, each of which is conditions that all hold. With none, the drawing always applies.
	When [][]string `json:"when,omitempty"`
	// Given has the rules' own side conditions. The encoder refuses a value that does not meet them.
	Given []Requirement `json:"given,omitempty"`
	// Cells has the head and then the tail, in the order of the wire, and last any that a faulty rule puts elsewhere.
	Cells []Cell `json:"cells,omitempty"`
	// HeadHidden is set for a dynamic argument list, whose head is not on the wire.
	HeadHidden bool `json:"headHidden,omitempty"`
	// Element has the cells of one element, if the list's rule gives each some words of its own.
	Element []Cell `json:"element,omitempty"`
	// Fault says what is wrong, if the encoder fails here or its cells do not lie end to end.
	Fault string `json:"fault,omitempty"`
}

// A Requirement is a side condition as it reads on one path.
type Requirement struct {
	Name  string `json:"name"`
	Holds string `json:"holds"`
}

// A Cell is a word, or a run of words, in a [Drawing].
type Cell struct {
	Holds Content `json:"holds"`
	At    Place   `json:"at"`
	Words string  `json:"words"`
	// Stores is the formula of a number, an atom's word or a byte string's length. For a hash it is the constructor's
	// number, and HashBytes is how much of the hash is kept.
	Stores    string `json:"stores,omitempty"`
	HashBytes int    `json:"hashBytes,omitempty"`
	// Role is what the rule calls a number: "length" or "tag", say.
	Role string `json:"role,omitempty"`
	// Part is the part whose head or tail this is.
	Part string `json:"part,omitempty"`
	// From is where an offset counts from, or the offsets in a part's head. To is where an offset points.
	From *Place `json:"from,omitempty"`
	To   *Place `json:"to,omitempty"`
	// Needs names the side conditions from which it fits in its word, or that bound what it stores.
	Needs []string `json:"needs,omitempty"`
	// MayWrap is set if no side condition shows that it fits.
	MayWrap bool `json:"mayWrap,omitempty"`
	// Stray is set if it does not lie end to end with the others.
	Stray bool `json:"stray,omitempty"`
}

// A Content is a sort of [Cell].
type Content string

// The contents.
const (
	AnOffset    Content = "offset"
	ANullOffset Content = "null"
	ANumber     Content = "number"
	AHash       Content = "hash"
	AnAtom      Content = "atom"
	SomeBytes   Content = "bytes"
	SomeZeros   Content = "zeros"
	AHead       Content = "head"
	ATail       Content = "tail"
	AllHeads    Content = "heads"
	AllTails    Content = "tails"
)

// A Place is so many words after the start of an area.
type Place struct {
	Area  Area   `json:"area"`
	Words string `json:"words"`
}

// An Area is the node's head, its tail, or the region that has its head.
type Area string

// The areas.
const (
	InHead   Area = "head"
	InTail   Area = "tail"
	InRegion Area = "region"
)

// A Tolerance is one leniency that a decoder can reach.
type Tolerance struct {
	Leniency model.Leniency `json:"leniency"`
	// Where is the line of a changed rule that reports it, and When is the test before that line, if it has just one.
	Where string `json:"where,omitempty"`
	When  string `json:"when,omitempty"`
	// Asked is set if that line only asks whether the policy allows it. What follows from the answer is not known.
	Asked bool `json:"asked,omitempty"`
	// ReadAs is the constructor that a choice then takes, if it is always the same.
	ReadAs string `json:"readAs,omitempty"`
	// Allowed is set if the dialect's own policy allows it. The strict policy allows none.
	Allowed bool `json:"allowed"`
}
