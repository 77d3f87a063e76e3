package smt

// Not returns the negation.
func (p Bool) Not() Bool {
	if p.sym == nil {
		return Truth(p.n == 0)
	}
	return Bool{sym: apply("Bool", "not", p.sym)}
}

// All returns the conjunction.
func All(ps ...Bool) Bool { return connect("and", true, ps) }

// Any returns the disjunction.
func Any(ps ...Bool) Bool { return connect("or", false, ps) }

func connect(operator string, neutral bool, ps []Bool) Bool {
	var parts []*node
	for _, p := range ps {
		switch holds, isConstant := p.Constant(); {
		case !isConstant:
			parts = append(parts, p.sym)
		case holds != neutral:
			return p
		}
	}
	switch len(parts) {
	case 0:
		return Truth(neutral)
	case 1:
		return Bool{sym: parts[0]}
	}
	return Bool{sym: apply("Bool", operator, parts...)}
}

// Implies returns "if p then q".
func (p Bool) Implies(q Bool) Bool { return Any(p.Not(), q) }

// Is returns "p if and only if q".
func (p Bool) Is(q Bool) Bool {
	if p.sym == nil && q.sym == nil {
		return Truth(p == q)
	}
	return Bool{sym: apply("Bool", "=", p.node(), q.node())}
}

// Count returns 1 where p holds, and 0 elsewhere.
func (p Bool) Count() Int { return If(p, Num(1), Num(0)) }
