package contracts

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/suite"
)

// A Report is report.json, and what the other formats are made from.
type Report struct {
	Schema int `json:"schema"`
	// Findings is ranked, the gravest first.
	Findings  []*Finding  `json:"findings"`
	Contracts []*Contract `json:"contracts"`
	// WithoutCode counts interfaces and abstract contracts.
	WithoutCode int `json:"withoutCode"`
	// Incomplete says why the run is no answer even within its own limits.
	Incomplete []string `json:"incomplete,omitempty"`
	// Gone has the known findings that did not occur.
	Gone []string `json:"gone,omitempty"`
	// Widened has the functions that are known only because a list of format 1 names others of their contract.
	Widened []string `json:"widened,omitempty"`
}

// A Contract is what was run of one.
type Contract struct {
	Name     string `json:"name"`
	File     string `json:"file"`
	Source   string `json:"source,omitempty"`
	Deployed string `json:"deployed"`
	// NotInState is set if a state was given, and the contract was not found in it.
	NotInState bool       `json:"notInState,omitempty"`
	Functions  []Function `json:"functions"`

	findings  []*Finding
	usedCalls []bool
	cutShort  bool
}

// A Function says how far one was checked.
type Function struct {
	Signature string `json:"function"`
	Status    Status `json:"status"`
	Reason    string `json:"reason,omitempty"`
	// Dynamic is set if it has a dynamic argument.
	Dynamic  bool    `json:"dynamic,omitempty"`
	Succeeds Success `json:"succeeds"`
	// Untaken has the first few ways that may succeed, and that no compared call took.
	Untaken []Untaken `json:"untaken,omitempty"`
}

// An Untaken is one way out of a JUMPI.
type Untaken struct {
	// In is set if that is not in the contract's own code, but in a library or behind a proxy.
	In    string `json:"in,omitempty"`
	PC    int    `json:"pc"`
	Jumps bool   `json:"jumps"`
}

// A Success says what it took for a call of a function to succeed.
type Success string

// The successes. AsDeployed allows for earlier calls, and for the stubs' usual answers.
const (
	AsDeployed      Success = "as deployed"
	WithMadeUpState Success = "with made-up state"
	Never           Success = "never"
)

// A Status is how far a function was checked.
type Status string

// The statuses. The package's documentation says what a checked function has been through.
const (
	Checked       Status = "checked"
	PartlyChecked Status = "partly checked"
	NotReached    Status = "not reached"
)

// A Kind is a sort of finding.
type Kind string

// The kinds.
const (
	Malleable    Kind = "malleable"
	Collision    Kind = "collision"
	Undispatched Kind = "selector"
	Payable      Kind = "payable"
	Lenient      Kind = "lenient"
)

var kinds = []Kind{Malleable, Collision, Undispatched, Payable, Lenient}

// A Cause is what the second call has that the first does not. Known lists store these words.
type Cause string

// The causes.
const (
	TrailingBytes Cause = "trailing bytes"
	Forwarder     Cause = "an ERC-2771 sender"
	MovedBlock    Cause = "a moved block"
	Padding       Cause = "other padding"
	DirtyValue    Cause = "a dirty value"
	WrappedOffset Cause = "a wrapped offset"
	CutWire       Cause = "a cut wire"
	HugeNumber    Cause = "a huge offset or length"
	GivenCall     Cause = "a call that was given"
	PackedAlike   Cause = "arguments that pack alike"
	NoDispatch    Cause = "no dispatch"
	TakesValue    Cause = "value"
)

// A Finding is two calls from one state, and what is surprising about them.
type Finding struct {
	Contract string `json:"contract"`
	Function string `json:"function"`
	Kind     Kind   `json:"kind"`
	// Calls has the encoding and the other wire, each with its selector.
	Calls [2]string `json:"calls"`
	From  string    `json:"from"`
	// CallerHasCode is set if the calls depend on the caller's code.
	CallerHasCode bool `json:"callerHasCode,omitempty"`
	// Before has the last few calls that were made first, and MadeUp what else the state was given.
	Before []Earlier `json:"before,omitempty"`
	MadeUp []string  `json:"madeUp,omitempty"`
	// Field is the path of the bytes argument whose content is read leniently.
	Field string `json:"field,omitempty"`
	// Value is the wei of the second call, if it is not the first's.
	Value string `json:"value,omitempty"`
	// Causes opens with that of the second call, and Form says just what was changed.
	Causes []Cause `json:"causes"`
	Form   string  `json:"form,omitempty"`
	Title  string  `json:"title"`
	Detail string  `json:"detail"`
	// Read has the arguments that the contract acted on, where that can be told.
	Read    string   `json:"read,omitempty"`
	Parting *Parting `json:"parting,omitempty"`
	// Functions is set for a finding about the whole contract, and lists all that show it.
	Functions []string `json:"functions,omitempty"`
	// AlsoIn has the other contracts that do the same in the same functions.
	AlsoIn []Heir `json:"alsoIn,omitempty"`
	File   string `json:"file"`
	Source string `json:"source,omitempty"`
	// Test is the path of its Foundry test in the output folder.
	Test  string `json:"test"`
	Known bool   `json:"known"`

	evidence
	// isCopied is set if dirty bits are carried along with a value, and nothing is worked out from them.
	isCopied, isCoderV1 bool
	// trustsAnyone is set if the last 20 bytes count whoever the caller is, which ERC-2771 does not allow.
	trustsAnyone bool
	// isInAddress is set if the other wire differs in an address, which makes the plainest example.
	isInAddress bool
}

// An Earlier is a call that was made before a finding's two.
type Earlier struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Value string `json:"value"`
	Input string `json:"input"`
}

// An Heir is a contract that shares a finding.
type Heir struct {
	Contract string `json:"contract"`
	File     string `json:"file"`
	Source   string `json:"source,omitempty"`
}

func first(condition bool) int {
	if condition {
		return 0
	}
	return 1
}

// gravity orders malleable findings by what could follow. Getting round a check is as grave as what the call then does.
func (f *Finding) gravity() int {
	switch {
	case f.Kind != Malleable:
		return 0
	case f.Parting.In != inStatus:
		return slices.Index(places, f.Parting.In)
	case f.hasEffects:
		return 0
	}
	return slices.Index(places, inLogs)
}

// compareRanks puts the gravest first. It puts last what is by design: ERC-2771, and what solc's own decoder allows.
func compareRanks(a, b *Finding) int {
	by := func(is func(f *Finding) bool) int { return first(is(a)) - first(is(b)) }
	return cmp.Or(
		by(func(f *Finding) bool {
			return f.trustsAnyone || f.Causes[0] != Forwarder && (f.Kind != Lenient || f.Causes[0] != WrappedOffset)
		}),
		by(func(f *Finding) bool { return f.Kind != Lenient && !f.isCopied }),
		slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
		a.gravity()-b.gravity(),
		by(func(f *Finding) bool { return f.changesState }),
		by(func(f *Finding) bool { return !f.isMadeUp }),
	)
}

// headline is the same for every finding of a group.
func (f *Finding) headline() string {
	switch {
	case f.Kind == Undispatched:
		return "The ABI has a function that the code does not dispatch"
	case f.Kind == Collision:
		return "Two argument lists that pack alike reach one hash"
	case f.Kind == Payable:
		return "A function that is not payable takes value"
	case f.trustsAnyone:
		return "The last 20 bytes of any caller's calldata change the outcome"
	case f.Causes[0] == Forwarder:
		return "Trailing bytes name the sender, as in ERC-2771"
	case f.isCopied:
		return "Bits outside a value are copied with it to the " + f.Parting.In + ", as some compilers do"
	case f.Kind == Malleable && f.Parting.In == inStatus:
		return "A call that is refused succeeds on another wire for the same arguments"
	case f.Kind == Malleable:
		return "Another wire for the same arguments changes the " + f.Parting.In
	case f.isCoderV1:
		return "The whole contract accepts dirty values, as ABI coder v1 does"
	}
	return "It accepts " + string(f.Causes[0]) + ", which solc refuses for memory parameters"
}

func (r *Report) finish(o Options) {
	for _, c := range r.Contracts {
		r.Findings = append(r.Findings, c.findings...)
		if c.cutShort {
			r.Incomplete = append(r.Incomplete, c.Name+" was stopped before its end")
		}
	}
	r.mark(o.Known)
	r.Findings = append([]*Finding{}, foldProject(r.Findings)...)
	for i := range o.Calls {
		if !slices.ContainsFunc(r.Contracts, func(c *Contract) bool { return c.usedCalls[i] }) {
			r.Incomplete = append(r.Incomplete, fmt.Sprintf("call %d of yours is of no function that was run", i+1))
		}
	}
	if r.count(Checked)+r.count(PartlyChecked) == 0 {
		r.Incomplete = append(r.Incomplete, "no function was reached")
	}
	slices.SortStableFunc(r.Findings, compareRanks)
	for i, f := range r.Findings {
		f.Calls = [2]string{suite.Hex(f.messages[0].Data), suite.Hex(f.messages[1].Data)}
		f.From, f.Title, f.Test = f.messages[0].From.Hex(), f.headline()+".",
			fmt.Sprintf("regressions/Finding%d.t.sol", i+1)
	}
}

func (r *Report) count(status Status) (n int) {
	for _, c := range r.Contracts {
		for _, f := range c.Functions {
			if f.Status == status {
				n++
			}
		}
	}
	return n
}

// New counts the findings that are not known.
func (r *Report) New() (n int) {
	for _, f := range r.Findings {
		if !f.Known {
			n++
		}
	}
	return n
}
