package interp

import (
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

// word returns argument i, which is a *Word or an unsigned number. One that is absent is 0.
func (in invocation) word(i int) smt.Word {
	if i >= len(in.args) {
		return smt.Word{}
	}
	if cell, isCell := in.args[i].obj.(*Cell); isCell {
		return cell.Word()
	}
	return smt.WordOf(model.Word{uint64(known(in.int(i), in.where, "a shift or an unsigned number"))})
}

func wordMethod(name string) func(in invocation) value {
	if ask := wordQuestions[name]; ask != nil {
		return func(in invocation) value { return ask(as[*Cell](in.receiver).Word(), in.word(0)) }
	}
	operator, unary := smt.WordOperators[name], wordResults[name]
	return func(in invocation) value {
		z := as[*Cell](in.receiver)
		switch {
		case z.owner != in.machine:
			in.passLimit(in.where, "a rule changes a Word from outside it, which would keep state: use a local one")
		case z.isFrozen:
			panic(&Error{in.where, "the function given to Each changes a Word from outside it, " +
				"so one element could affect the next: declare the Word inside that function"})
		case unary != nil:
			z.set(unary(in.word(0)))
		default:
			z.set(operator.Of(in.word(0), in.word(1)))
		}
		return in.receiver
	}
}
