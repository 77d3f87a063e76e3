package model

import "errors"

// A Method is an entry point of a contract. Make one with [Codec.Method].
type Method struct {
	Selector Selector
	Args     *Node
	Payable  bool
}

// Method compiles a signature for dispatch. The method is not payable.
func (c *Codec) Method(s Signature) (Method, error) {
	args, err := c.CompileArgs(s.Args)
	if err != nil {
		return Method{}, err
	}
	return Method{Selector: c.Selector(s), Args: args}, nil
}

// Call returns the calldata of a call to m.
func (m Method) Call(args *Value) ([]byte, error) {
	wire, err := m.Args.Encode(args)
	if err != nil {
		return nil, err
	}
	return append(m.Selector[:], wire...), nil
}

// Fallback is the index that [Codec.Dispatch] returns when no selector matches.
const Fallback = -1

// ErrNotPayable is the refusal of value sent to a method that takes none.
var ErrNotPayable = errors.New("refused: value sent to a method that is not payable")

// Dispatch returns the first method whose selector opens the calldata, and its
// arguments as the policy decodes them. Calldata shorter than the method's head
// is refused, as compilers do; Solcore's manual sends it to the fallback.
func (c *Codec) Dispatch(methods []Method, calldata []byte, withValue bool, policy Policy) (int, *Value, error) {
	if len(calldata) < len(Selector{}) {
		return Fallback, nil, nil
	}
	match := c.rules.Match
	if match == nil {
		match = func(a, b Selector) bool { return a == b }
	}
	for i, m := range methods {
		if !match(m.Selector, Selector(calldata)) {
			continue
		}
		if withValue && !m.Payable {
			return i, nil, ErrNotPayable
		}
		args, err := m.Args.Decode(calldata[len(Selector{}):], policy)
		return i, args, err
	}
	return Fallback, nil, nil
}
