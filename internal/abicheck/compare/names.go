package compare

import (
	"fmt"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A HashKind says what a [Hash] is used as.
type HashKind string

// The kinds of hash.
const (
	Selector HashKind = "selector"
	Tag      HashKind = "tag"
)

// A Hash is a function's selector or a constructor's tag, on both sides.
type Hash struct {
	Kind HashKind `json:"kind"`
	// Of is the function or constructor as each side writes it, and Preimages has the text that each hashes.
	Of        [2]string `json:"of"`
	Preimages [2]string `json:"preimages"`
	Values    [2]string `json:"values"`
}

func (h Hash) differs() bool { return h.Values[0] != h.Values[1] }

// A hasher returns the hash of something made from a type, unless a side cannot have that.
type hasher func(t *model.Type) (_ Hash, isShared bool)

// compareHashes returns, for each form, its smallest parameter whose selector differs though those of its parts
// do not. It does the same for the payload of a constructor.
func (c *comparison) compareHashes(cases []enum.Case) (found []Hash) {
	hashers := []hasher{func(t *model.Type) (Hash, bool) { return c.selector("f", t) }}
	if c.isOneLanguage() && !c.dialect.IsSolidity() {
		hashers = append(hashers, c.tag)
	}
	for _, hash := range hashers {
		differs := func(t *model.Type) bool {
			h, isShared := hash(t)
			return isShared && h.differs()
		}
		// Where even a word's hash differs, every type's does, and one example is enough.
		if word := c.suite.Universe.Atoms()[0]; differs(word) {
			h, _ := hash(word)
			found = append(found, h)
			continue
		}
		var forms []string
		for _, x := range cases {
			form := c.dialect.FormOf(x.Type).Name
			startsHere := func(x enum.Case) bool {
				isOfForm := !x.Type.Arguments && c.dialect.FormOf(x.Type).Name == form
				partDiffers := func(part *model.Type) bool { return part != x.Type && differs(part) }
				return isOfForm && differs(x.Type) && !suite.Has(x.Type, partDiffers)
			}
			isWanted := x.Type.Depth() <= hashDepth && !slices.Contains(forms, form)
			if c.ctx.Err() == nil && isWanted && startsHere(x) {
				h, _ := hash(c.suite.Universe.Shrink(x, startsHere).Type)
				found = append(found, h)
				forms = append(forms, form)
			}
		}
	}
	return found
}

// hashDepth is enough, since how a type signs depends on its own form and its parts'.
const hashDepth = 2

func (c *comparison) selector(name string, parameters ...*model.Type) (h Hash, isShared bool) {
	h.Kind = Selector
	arguments := &model.Type{Kind: model.Tuple, Arguments: true, Parts: parameters}
	for side, codec := range c.codecs {
		e := c.compile(codec, enum.Case{Type: arguments, Value: c.suite.Universe.Least(arguments)})
		if e.node == nil {
			return h, false
		}
		declared := model.Declaration{Signature: model.Signature{Name: name, Args: e.Type}}
		h.Of[side] = name + codec.Dialect().Format(&model.Type{Kind: model.Tuple, Parts: e.Type.Parts})
		h.Preimages[side], h.Values[side] = codec.Canonical(declared), codec.SelectorOf(declared).String()
	}
	return h, true
}

func (c *comparison) tag(payload *model.Type) (h Hash, isShared bool) {
	h.Kind = Tag
	for side, codec := range c.codecs {
		if _, err := codec.Compile(payload); err != nil {
			return h, false
		}
		tag := codec.Tag("A", payload)
		h.Of[side] = "A(" + codec.Dialect().Format(payload) + ")"
		h.Preimages[side], h.Values[side] = codec.Preimage("A", payload), tag.Hex()
	}
	return h, true
}

func (c *comparison) selectorsOf(signatures []string) (hashes []Hash, err error) {
	for _, text := range signatures {
		s, err := c.dialect.ParseSignature(text)
		if err != nil {
			return nil, fmt.Errorf("bad signature of %s: %w", c.dialect, err)
		}
		h, isShared := c.selector(s.Name, s.Args.Parts...)
		if !isShared || s.Name == "" {
			return nil, fmt.Errorf("%.100q needs a name, and types that both sides have", text)
		}
		hashes = append(hashes, h)
	}
	return hashes, nil
}
