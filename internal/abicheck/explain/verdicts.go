package explain

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// An Objection is why a policy refuses a wire.
type Objection struct {
	Policy model.Policy `json:"policy"`
	Reason string       `json:"reason"`
	// OnRead is set if solc reverts only when the function reads that part of the parameter.
	OnRead bool `json:"onRead,omitempty"`
	why    string
}

// Why is a decoder's error for a sentence that has already said that the wire is refused.
func Why(err error) string {
	if refusal, isRefusal := errors.AsType[*model.Refusal](err); isRefusal {
		return strings.Replace(err.Error(), refusal.Error(), refusal.Reason(), 1) // keeping what wraps it
	}
	return err.Error()
}

// A Reading is a value, with the policies that give it.
type Reading struct {
	Value    string         `json:"value"`
	Policies []model.Policy `json:"policies"`
}

// Verdicts are what each decoder makes of one wire.
type Verdicts struct {
	AcceptedBy []model.Policy `json:"acceptedBy"`
	// RefusedBy has the first objection of each other policy.
	RefusedBy []Objection `json:"refusedBy"`
	// Readings is set only where policies that accept the wire give it different values.
	Readings []Reading `json:"readings,omitempty"`
	// wraps is set if the dialect's compiler accepts the wire by a position that wraps.
	wraps bool
}

// policiesFor leaves out solc's other two decoders where they cannot meet the type.
func policiesFor(n *model.Node) []model.Policy {
	if !n.Codec().Dialect().IsSolidity() {
		return model.Policies()
	}
	parameters := []*model.Type{n.Type()}
	if n.Type().Kind == model.Tuple {
		parameters = n.Type().Parts
	}
	return slices.DeleteFunc(model.NamedPolicies(), func(p model.Policy) bool { return !p.Supports(parameters...) })
}

// Judge decodes a wire under every policy. The selector is what precedes it, which a wrapped position can reach.
func Judge(n *model.Node, selector model.Selector, wire []byte) Verdicts {
	v := Verdicts{AcceptedBy: []model.Policy{}, RefusedBy: []Objection{}}
	var (
		values  []model.Value
		readers [][]model.Policy
	)
	for _, p := range policiesFor(n) {
		decoder := model.Decoder{Policy: p, Selector: selector}
		got, err := decoder.Decode(n, wire)
		if err != nil {
			onRead := decoder.RefusedOnRead() && !errors.Is(err, model.ErrLimit)
			v.RefusedBy = append(v.RefusedBy, Objection{p, err.Error(), onRead, Why(err)})
			continue
		}
		v.AcceptedBy = append(v.AcceptedBy, p)
		// In Solidity only the decoder for calldata counts, and in Solcore every other.
		isOwn := (p == model.SolcCalldataPolicy) == n.Codec().Dialect().IsSolidity()
		if isOwn && decoder.Wrapped() {
			v.wraps = true
		}
		i := slices.IndexFunc(values, func(other model.Value) bool { return other.Equal(got) })
		if i < 0 {
			i = len(values)
			values = append(values, *got)
			readers = append(readers, nil)
		}
		readers[i] = append(readers[i], p)
	}
	if len(values) < 2 {
		return v
	}
	for i := range values {
		v.Readings = append(v.Readings, Reading{model.FormatValue(n.Type(), &values[i]), readers[i]})
	}
	return v
}

// Refuses reports whether that policy is among those that refuse.
func (v Verdicts) Refuses(p model.Policy) bool {
	return slices.ContainsFunc(v.RefusedBy, func(o Objection) bool { return o.Policy == p })
}

// solcDecoders tells apart the three policies that are solc's.
var solcDecoders = map[model.Policy]string{
	model.SolcPolicy:         "for memory parameters",
	model.SolcCalldataPolicy: "for calldata parameters",
	model.SolcV1Policy:       "with ABI coder v1",
}

// Named returns a policy's name, with the decoder that it stands for where the name leaves doubt.
func Named(p model.Policy) string {
	if decoder, isSolc := solcDecoders[p]; isSolc {
		return fmt.Sprintf("%s (%s)", p, decoder)
	}
	return p.String()
}

// String says who gets the value.
func (r Reading) String() string { return Names(r.Policies) + ": " + r.Value }

// Names lists policies as [Named] does one.
func Names(policies []model.Policy) string {
	all := make([]string, len(policies))
	for i, p := range policies {
		all[i] = Named(p)
	}
	return strings.Join(all, ", ")
}

// Meaning says what a Panic's code means. It is empty for any other entry.
func Meaning(d model.Declaration, args *model.Value) string {
	if d.Name != "Panic" || d.Args.Signature() != "(uint256)" || len(args.Items) != 1 {
		return ""
	}
	code := &args.Items[0].Word
	if meaning := model.PanicMeaning(code); meaning != "" {
		return "Panic " + code.Hex() + ": " + meaning + "."
	}
	return "Panic " + code.Hex() + " is no code that solc uses."
}
