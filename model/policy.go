package model

import (
	"fmt"
	"slices"
	"strings"
)

// A Leniency is one way in which a wire that is no encoding can still decode.
type Leniency uint8

// The leniencies.
const (
	SumTag     Leniency = iota // a sum tag above 1
	EnumTag                    // a tag of no constructor
	BoolWord                   // a bool above 1
	DirtyValue                 // unused bits of a narrow atom set
	Padding                    // nonzero padding
	Trailing                   // bytes after the encoding
	Truncated                  // a read past the end
	OffsetGap                  // a gap, overlap, reordering or misalignment
)

var leniencyNames = []string{"sum-tag", "enum-tag", "bool", "dirty-value", "padding", "trailing", "truncated", "offset"}

// Leniencies returns them all.
func Leniencies() []Leniency {
	return []Leniency{SumTag, EnumTag, BoolWord, DirtyValue, Padding, Trailing, Truncated, OffsetGap}
}

func (l Leniency) String() string { return leniencyNames[l] }

// Meaning describes the leniency in a few words.
func (l Leniency) Meaning() string {
	return [...]string{"a sum tag above 1", "a tag of no constructor", "a bool above 1",
		"set bits outside a narrow value", "padding that is not zero", "bytes after the encoding",
		"a read past the end", "an offset that leaves a gap, overlaps or reorders"}[l]
}

// MarshalText returns the leniency's name.
func (l Leniency) MarshalText() ([]byte, error) { return []byte(l.String()), nil }

// UnmarshalText reads a leniency's name.
func (l *Leniency) UnmarshalText(name []byte) error {
	i := slices.Index(leniencyNames, string(name))
	if i < 0 {
		return fmt.Errorf("unknown leniency %q: use %s", name, strings.Join(leniencyNames, ", "))
	}
	*l = Leniency(i)
	return nil
}

func (l Leniency) bit() Policy { return 1 << l }

// A Policy is the set of leniencies that a decoder allows. The zero Policy is [Strict].
type Policy uint16

// Real decoders split three leniencies more finely.
const (
	dirtyAddress   Policy = 1 << (8 + iota) // DirtyValue, in an address
	shortHead                               // Truncated, in the outermost head
	missingPadding                          // a wire that ends in padding
	lazyTails                               // solc's checks for calldata parameters
	coderV1                                 // solc's checks with ABI coder v1
)

// The named policies.
const (
	// Strict accepts exactly the encodings.
	Strict Policy = 0
	// SolcPolicy is solc's for memory parameters.
	SolcPolicy = 1<<Padding | missingPadding | 1<<Trailing | 1<<OffsetGap
	// SolcCalldataPolicy is solc's for calldata parameters, in a function that reads all of them.
	SolcCalldataPolicy = SolcPolicy | lazyTails
	// SolcV1Policy is solc's with ABI coder v1, the default before 0.8. It cleans dirty values.
	SolcV1Policy = SolcPolicy | 1<<BoolWord | 1<<DirtyValue | dirtyAddress | coderV1
	// SolcoreRSPolicy follows the source of that compiler's standard library; it was not measured.
	SolcoreRSPolicy = 1<<SumTag | 1<<Padding | missingPadding | 1<<Trailing | 1<<OffsetGap
	// SolcorePolicy is what Solcore's manual promises, and elsewhere what it was measured to do.
	SolcorePolicy = SolcoreRSPolicy | 1<<DirtyValue | 1<<EnumTag | 1<<Truncated
	// Lenient never refuses.
	Lenient = SolcorePolicy | 1<<BoolWord | dirtyAddress | shortHead
)

var (
	policies = []Policy{Lenient, SolcorePolicy, SolcoreRSPolicy, SolcV1Policy,
		SolcCalldataPolicy, SolcPolicy, Strict}
	policyNames = []string{"lenient", "solcore", "solcore-rs", "solc-v1", "solc-calldata", "solc", "strict"}
)

// Policies returns the model's policy, each dialect's own and the strict one, laxest first.
// Two that accept a wire give it one value, unless [Decoder.Wrapped] is true of either.
func Policies() []Policy {
	return []Policy{Lenient, SolcorePolicy, SolcoreRSPolicy, SolcPolicy, Strict}
}

// NamedPolicies returns every policy that has a name: [Policies], and solc's other two decoders.
func NamedPolicies() []Policy { return slices.Clone(policies) }

// Decoder names the decoder that a named policy describes, as in "solc, for memory parameters".
func (p Policy) Decoder() string {
	switch p {
	case Lenient:
		return "the model's decoder"
	case SolcorePolicy:
		return "Solcore"
	case SolcoreRSPolicy:
		return "solcore-rs"
	case SolcV1Policy:
		return "solc with ABI coder v1"
	case SolcCalldataPolicy:
		return "solc, for calldata parameters"
	case SolcPolicy:
		return "solc, for memory parameters"
	case Strict:
		return "a decoder that takes only encodings"
	}
	return p.String()
}

// Wraps reports whether positions wrap at 2^256, so that a huge offset points backwards.
// They do for solc's calldata parameters and in Solcore, and not under the lenient policy.
func (p Policy) Wraps() bool {
	return p&lazyTails != 0 || p&SolcorePolicy == SolcorePolicy && p != Lenient
}

// Supports reports whether the policy's compiler can take a parameter of each of these types. Coder v1
// has no structs and no arrays of dynamic elements, so its verdict on them says nothing about real code.
func (p Policy) Supports(parameters ...*Type) bool {
	return p&coderV1 == 0 || !slices.ContainsFunc(parameters, needsCoderV2)
}

func needsCoderV2(t *Type) bool {
	for t.Kind.IsList() {
		t = t.Parts[0]
		if t.Kind == Array || t.Kind == Bytes || t.Kind == String {
			return true
		}
	}
	return !t.Kind.IsAtom()
}

// Allow returns p with every form of l allowed.
func (p Policy) Allow(l Leniency) Policy {
	switch l {
	case DirtyValue:
		p |= dirtyAddress
	case Truncated:
		p |= shortHead | missingPadding
	}
	return p | l.bit()
}

// Within reports whether q allows all that p does.
func (p Policy) Within(q Policy) bool { return p&^coderV1&^q == 0 || q == Lenient }

// String returns the policy's name, or else lists what it allows.
func (p Policy) String() string {
	if i := slices.Index(policies, p); i >= 0 {
		return policyNames[i]
	}
	var allowed []string
	for _, l := range Leniencies() {
		if p&l.bit() != 0 {
			allowed = append(allowed, l.String())
		}
	}
	return "strict+" + strings.Join(allowed, "+")
}

// MarshalText returns the same as String.
func (p Policy) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText reads the name of a named policy.
func (p *Policy) UnmarshalText(name []byte) error {
	i := slices.Index(policyNames, string(name))
	if i < 0 {
		return fmt.Errorf("unknown policy %q: use %s", name, strings.Join(policyNames, ", "))
	}
	*p = policies[i]
	return nil
}

// A Refusal is the first use of a leniency that the policy does not allow.
type Refusal Use

func (r *Refusal) Error() string { return "refused: " + r.Reason() }

// Reason says what the wire needs, and where.
func (r *Refusal) Reason() string {
	return fmt.Sprintf("%s at word %d (byte 0x%x): %s",
		r.Leniency, r.Address/WordBytes, r.Address, r.Leniency.Meaning())
}
