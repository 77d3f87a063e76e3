package interp

import (
	"go/types"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

var allOnes = smt.WordOf(*new(model.Word).SetAllOne())

// wordResults are the methods that set their receiver, other than [smt.WordOperators].
var wordResults = map[string]func(x smt.Word) smt.Word{
	"Not":       func(x smt.Word) smt.Word { return smt.WordOperators["Xor"].Of(x, allOnes) },
	"Neg":       func(x smt.Word) smt.Word { return smt.WordOperators["Sub"].Of(smt.Word{}, x) },
	"Set":       func(x smt.Word) smt.Word { return x },
	"SetUint64": func(x smt.Word) smt.Word { return x },
	"SetOne":    func(smt.Word) smt.Word { return smt.WordOf(model.Word{1}) },
	"SetAllOne": func(smt.Word) smt.Word { return allOnes },
	"Clear":     func(smt.Word) smt.Word { return smt.Word{} },
}

// wordQuestions are the methods that leave their receiver z as it is.
var wordQuestions = map[string]func(z, x smt.Word) value{
	"IsZero":   func(z, _ smt.Word) value { return truth(z.Is(smt.Word{})) },
	"Eq":       func(z, x smt.Word) value { return truth(z.Is(x)) },
	"Lt":       func(z, x smt.Word) value { return truth(z.Below(x)) },
	"LtUint64": func(z, x smt.Word) value { return truth(z.Below(x)) },
	"Gt":       func(z, x smt.Word) value { return truth(x.Below(z)) },
	"GtUint64": func(z, x smt.Word) value { return truth(x.Below(z)) },
	"BitLen":   func(z, _ smt.Word) value { return value{num: z.BitLen()} },
	"Sign":     func(z, _ smt.Word) value { return value{num: z.Sign()} },
}

// cell returns what a *Word points to. Some of uint256's methods do not look at an operand that they
// do not need, so a nil one need not panic in Go.
func (in invocation) cell(pointer value) *Cell {
	if pointer.obj == nil {
		in.refuse(in.where, "this *Word is nil: declare a Word and take its address, or use new(model.Word)")
	}
	return as[*Cell](pointer)
}

// operands returns the arguments of a word's method, each a *Word or an unsigned number. One that is absent is 0.
func (in invocation) operands(method *types.Signature) (words [2]smt.Word) {
	if in.oracle != nil {
		in.spend(stepsPerLargeTerm, in.where)
	}
	for i, argument := range in.args {
		if _, isPointer := method.Params().At(i).Type().(*types.Pointer); isPointer {
			words[i] = in.cell(argument).Word()
		} else {
			words[i] = smt.WordOf(model.Word{uint64(known(argument.num, in.where, "a shift or an unsigned number"))})
		}
	}
	return words
}

func wordMethod(name string, method *types.Signature) func(in invocation) value {
	if ask := wordQuestions[name]; ask != nil {
		return func(in invocation) value { return ask(in.cell(in.receiver).Word(), in.operands(method)[0]) }
	}
	operator, unary := smt.WordOperators[name], wordResults[name]
	return func(in invocation) value {
		z, operands := in.cell(in.receiver), in.operands(method)
		switch {
		case z.owner != in.machine:
			in.refuse(in.where, "a rule changes a Word from outside it, which would keep state: use a local one")
		case z.isFrozen:
			panic(&Error{in.where, "the function given to Each changes a Word from outside it, " +
				"so one element could affect the next: declare the Word inside that function"})
		case unary != nil:
			z.set(unary(operands[0]))
		default:
			z.set(operator.Of(operands[0], operands[1]))
		}
		return in.receiver
	}
}
