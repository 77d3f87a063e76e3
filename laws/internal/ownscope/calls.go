package ownscope

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

var (
	callLaws = &Group{[]*claim.Law{dispatch, selectorCollision}, func(s *search) {
		checkCalls(s)
		collideSelectors(s)
	}}

	dispatch = &claim.Law{Name: "dispatch", Title: "A call reaches its method",
		Statement: "A call reaches its method with its arguments, value is refused unless the method is payable, " +
			"and an unknown selector reaches the fallback.",
		Hypotheses: []string{"the contract's selectors are distinct"}, RestsOn: []string{"decode_encode_bytes"}}
	selectorCollision = &claim.Law{Name: "selector_collision", Title: "Selectors can collide", Witness: true,
		Statement: "Two signatures can have one selector, and then a call to the second reaches the first."}
)

// argumentLists returns every list of up to n of the types.
func argumentLists(types []*model.Type, n int) []*model.Type {
	lists := []*model.Type{{Kind: model.Tuple}}
	for i := 0; len(lists[i].Parts) < n; i++ {
		for _, t := range types {
			lists = append(lists, &model.Type{Kind: model.Tuple, Parts: append(slices.Clone(lists[i].Parts), t)})
		}
	}
	return lists
}

// argumentValues returns every value of a list, given each member's.
func argumentValues(list *model.Type, valuesOf func(*model.Type) []model.Value) []model.Value {
	values := []model.Value{{}}
	for _, t := range list.Parts {
		var longer []model.Value
		for _, prefix := range values {
			for _, v := range valuesOf(t) {
				longer = append(longer, model.Value{Items: append(slices.Clone(prefix.Items), v)})
			}
		}
		values = longer
	}
	return values
}

func checkCalls(s *search) {
	f := s.of(dispatch)
	atoms := []*model.Type{{Kind: model.Bool}, {Kind: model.Bytes}}
	b := enum.Bounds{Depth: 1, MaxLen: 2, OnlyAtoms: true, Atoms: atoms}
	var types []*model.Type
	values := map[*model.Type][]model.Value{}
	for cur := range s.cases(s.codec, b) {
		c := cur.Case()
		if cur.NewType {
			types = append(types, c.Type)
		}
		values[types[len(types)-1]] = append(values[types[len(types)-1]], c.Value)
	}
	var methods []model.Method
	for i, args := range argumentLists(types, 2) {
		m := must(s.codec.Method(model.Signature{Name: "f", Args: args}))
		m.Payable = i%2 == 0
		if !slices.ContainsFunc(methods, func(other model.Method) bool { return other.Selector == m.Selector }) {
			methods = append(methods, m)
		}
	}
	for i, m := range methods {
		for _, v := range argumentValues(m.Args.Type(), func(t *model.Type) []model.Value { return values[t] }) {
			if s.ctx.Err() == nil {
				f.Cases++
				checkCall(f, methods, i, &v)
			}
		}
	}
	f.Scope = fmt.Sprintf("one contract of %d overloads of f, with distinct selectors, "+
		"taking up to 2 arguments of depth 1 or less over bool and bytes; "+
		"every call, with and without value, and to the contract without that method", len(methods))
}

func collideSelectors(s *search) {
	f := s.of(selectorCollision)
	f.Scope = "f0(uint256), f1(uint256), ..., until two selectors agree"
	args := &model.Type{Kind: model.Tuple, Parts: []*model.Type{wordType}}
	names, tried := birthday("f", func(name string) uint32 {
		selector := s.codec.Selector(model.Signature{Name: name, Args: args})
		return binary.BigEndian.Uint32(selector[:])
	})
	f.Cases = tried
	var e *exhibit.Exhibit
	if names != nil {
		first, second := model.Signature{Name: names[0], Args: args}, model.Signature{Name: names[1], Args: args}
		e = selectorWitness(s.codec, first, second, &model.Value{Items: []model.Value{{Word: model.Word{1}}}})
	}
	f.want("one-selector", e)
}

func checkCall(f *Finding, methods []model.Method, i int, v *model.Value) {
	m, codec := methods[i], methods[i].Args.Codec()
	problem := func() (err error) {
		defer guarded.Catch(&err)
		calldata, err := m.Call(v)
		if err != nil {
			return err
		}
		reached, got, err := codec.Dispatch(methods, calldata, m.Payable, codec.Dialect().Policy())
		if reached != i {
			return fmt.Errorf("it reaches %s", describeMethod(methods, reached))
		}
		if err != nil || !got.Equal(v) {
			return fmt.Errorf("the method gets %s", guarded.Outcome(m.Args.Type(), got, err))
		}
		_, _, err = codec.Dispatch(methods[i:], calldata, true, model.Lenient)
		if !m.Payable && !errors.Is(err, model.ErrNotPayable) {
			return errors.New("the method is not payable, and takes value")
		}
		if reached, _, _ := codec.Dispatch(methods[i+1:], calldata, false, model.Lenient); reached != model.Fallback {
			return fmt.Errorf("without the method it reaches %s", describeMethod(methods[i+1:], reached))
		}
		return nil
	}()
	if problem != nil {
		f.failEncoding(m.Args, v, model.ByteOffsets, func() string {
			return fmt.Sprintf("For this call of %s, %v.", describeMethod(methods, i), problem)
		})
	}
}

func describeMethod(methods []model.Method, i int) string {
	if i == model.Fallback {
		return "the fallback"
	}
	args := methods[i].Args
	return "f" + args.Codec().Dialect().Format(args.Type()) + " " + methods[i].Selector.String()
}

func selectorWitness(codec *model.Codec, first, second model.Signature, v *model.Value) *exhibit.Exhibit {
	methods := []model.Method{must(codec.Method(first)), must(codec.Method(second))}
	calldata, err := methods[1].Call(v)
	reached, got, refusal := codec.Dispatch(methods, calldata, false, model.Lenient)
	collide := methods[0].Selector == methods[1].Selector && first.Name != second.Name
	if cmp.Or(err, refusal) != nil || reached != 0 || !collide {
		return nil
	}
	e, twin := exhibit.Of(methods[1].Args, v, model.ByteOffsets), exhibit.Of(methods[0].Args, got, model.ByteOffsets)
	e.Type = codec.Preimage(second.Name, second.Args.Parts...)
	twin.Type = codec.Preimage(first.Name, first.Args.Parts...)
	e.Kind, e.Twin = exhibit.OneSelector, &twin.Sample
	e.Why = fmt.Sprintf("Both signatures have the selector %s, so a call of %s reaches %s, which comes first.",
		methods[0].Selector, second.Name, first.Name)
	return &e
}

func rerunSelectors(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	second, errSecond := rules.Dialect.ParseSignature(e.Type)
	first, errFirst := rules.Dialect.ParseSignature(e.Twin.Type)
	if err := cmp.Or(errSecond, errFirst); err != nil {
		return nil, err
	}
	v, err := rules.Dialect.ParseValue(second.Args, e.Value)
	if err != nil {
		return nil, err
	}
	return selectorWitness(rules.Codec(), first, second, &v), nil
}
