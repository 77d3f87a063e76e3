package laws

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// Count returns the scope of a configuration with its exact sizes, and checks nothing.
func Count(cfg Config) (Scope, error) {
	r, err := newRun(cfg)
	if err != nil {
		return Scope{}, err
	}
	err = r.result.Scope.awaitSizes(context.Background(), startCounting(r.universe))
	return r.result.Scope, err
}

func scopeOf(cfg *Config, u *enum.Universe) Scope {
	b, d := u.Bounds(), cfg.Rules.Dialect
	s := rulesScope(cfg)
	s.MaxLen, s.EveryPlacement = b.MaxLen, cfg.EveryPlacement
	if !d.IsSolidity() {
		s.MinCtors, s.MaxCtors = b.MinCtors, b.MaxCtors
	}
	for _, t := range u.Atoms() {
		atom := AtomScope{Type: d.Format(t)}
		for _, v := range u.Values(t) {
			atom.Values = append(atom.Values, model.FormatValue(t, &v))
		}
		s.Atoms = append(s.Atoms, atom)
	}
	s.Forms = formsInScope(u, cfg.Method)
	s.Types, s.Cases, s.Depth = uncounted, uncounted, strconv.Itoa(b.Depth)
	if b.Depth == enum.AnyDepth {
		s.Types, s.Cases, s.Depth, s.MaxWords = "unbounded", "unbounded", "any", b.MaxWords
	}
	if len(s.Changed) > 0 && s.Fault == "" && s.RulesFile == "" {
		s.Fingerprint = fingerprint(u)
	}
	return s
}

// formsInScope describes each constructor of the grammar that the universe has.
func formsInScope(u *enum.Universe, method Method) (phrases []string) {
	b := u.Bounds()
	for _, f := range u.Codec().Dialect().Forms() {
		phrase := f.Name
		switch {
		case f.Kind.IsAtom() || !u.Has(f), f.Arguments && method == Direct:
			continue
		case f.Kind.IsList():
			phrase += fmt.Sprintf(" of 0 to %d elements", b.MaxLen)
		case f.MinParts == f.MaxParts:
		case f.Kind == model.Enum:
			phrase += fmt.Sprintf(" of %d to %d constructors", max(b.MinCtors, f.MinParts), b.MaxCtors)
		default:
			phrase += fmt.Sprintf(" of %d to %d members", f.MinParts, enum.MaxMembers)
		}
		if f.Arguments && b.Depth > deepestArguments {
			phrase += fmt.Sprintf(", to depth %d", deepestArguments)
		}
		phrases = append(phrases, phrase)
	}
	return phrases
}

const uncounted = "uncounted"

// startCounting works out the sizes, which takes seconds for the widest scopes.
func startCounting(u *enum.Universe) <-chan []enum.Size {
	counted := make(chan []enum.Size, 1)
	go func() {
		defer close(counted)
		if depth := u.Bounds().Depth; depth != enum.AnyDepth {
			counted <- u.Sizes(depth)
		}
	}()
	return counted
}

// countingGrace lets a run that is stopped at once still report the size of an ordinary scope.
const countingGrace = 300 * time.Millisecond

func (s *Scope) awaitSizes(ctx context.Context, counted <-chan []enum.Size) error {
	var sizes []enum.Size
	select {
	case sizes = <-counted:
	case <-ctx.Done():
		select {
		case sizes = <-counted:
		case <-time.After(countingGrace):
		}
	}
	for depth, size := range sizes {
		s.Types, s.Cases = size.Types.String(), size.Cases.String()
		s.ByDepth = append(s.ByDepth, DepthSize{depth, s.Types, s.Cases})
	}
	return context.Cause(ctx)
}

func rulesScope(cfg *Config) Scope {
	return Scope{Dialect: cfg.Rules.Dialect, WordBits: cfg.WordBits, Atoms: []AtomScope{},
		Changed: cfg.Rules.Changes(), Fault: cfg.Fault, RulesFile: cfg.RulesFile,
		Dropped: cfg.Drop, Waived: cfg.Rules.Waived, Method: cfg.Method, Seed: cfg.Seed}
}

// fingerprint hashes what a caller's rules do on fixed cases. The hash of the program
// tells edits apart. This tells apart most rules that one program makes from different data.
func fingerprint(u *enum.Universe) string {
	h, rng := sha256.New(), rand.New(rand.NewPCG(0, 0))
	encoder, decoder := model.Encoder{}, guarded.Lenient(model.ByteOffsets)
	depth := randomDepth(u.Bounds())
	for i := range 1000 {
		c := u.Random(rng, i%(depth+1))
		if n, err := u.Codec().Compile(c.Type); err == nil {
			wire, _ := guarded.Encode(&encoder, n, &c.Value) // no wire is a behaviour too
			got, err := guarded.Expect(&decoder, n, &c.Value, wire)
			h.Write(wire)
			h.Write([]byte(guarded.Outcome(c.Type, got, err)))
		}
	}
	return fmt.Sprintf("%.8x", h.Sum(nil))
}
