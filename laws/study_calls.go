package laws

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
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

func studyCalls(l *lab) {
	f := l.of(dispatch)
	b := enum.Bounds{Depth: 1, MaxLen: 2, OnlyAtoms: true, Atoms: []*model.Type{{Kind: model.Bool}, {Kind: model.Bytes}}}
	var types []*model.Type
	values := map[*model.Type][]model.Value{}
	for cur := range l.cases(l.codec, b) {
		c := cur.Case()
		if cur.NewType {
			types = append(types, c.Type)
		}
		values[types[len(types)-1]] = append(values[types[len(types)-1]], c.Value)
	}
	var methods []model.Method
	for i, args := range argumentLists(types, 2) {
		m := must(l.codec.Method(model.Signature{Name: "f", Args: args}))
		if m.Payable = i%2 == 0; !slices.ContainsFunc(methods, func(other model.Method) bool { return other.Selector == m.Selector }) {
			methods = append(methods, m)
		}
	}
	for i, m := range methods {
		for _, v := range argumentValues(m.Args.Type(), func(t *model.Type) []model.Value { return values[t] }) {
			if f.Direct++; l.ctx.Err() == nil {
				checkCall(f, methods, i, &v)
			}
		}
	}
	f.Scope = fmt.Sprintf("one contract of %d overloads of f, with distinct selectors, taking up to 2 arguments of depth 1 or less over bool and bytes; "+
		"every call, with and without value, and to the contract without that method", len(methods))

	f = l.of(selectorCollision)
	f.Scope = "f0(uint256), f1(uint256), ..., until two selectors agree"
	args := &model.Type{Kind: model.Tuple, Parts: []*model.Type{wordType}}
	names, tried := birthday("f", func(name string) uint32 {
		selector := l.codec.Selector(model.Signature{Name: name, Args: args})
		return binary.BigEndian.Uint32(selector[:])
	})
	var (
		e     Exhibit
		found bool
	)
	if f.Direct = tried; names != nil {
		e, found = selectorWitness(l.codec, model.Signature{Name: names[0], Args: args}, model.Signature{Name: names[1], Args: args},
			&model.Value{Items: []model.Value{{Word: model.Word{1}}}})
	}
	f.want("one-selector", e, found)
}

func checkCall(f *finding, methods []model.Method, i int, v *model.Value) {
	m, codec := methods[i], methods[i].Args.Codec()
	problem := func() (err error) {
		defer guard(&err)
		calldata, err := m.Call(v)
		if err != nil {
			return err
		}
		reached, got, err := codec.Dispatch(methods, calldata, m.Payable, codec.Dialect().Policy())
		if reached != i {
			return fmt.Errorf("it reaches %s", describeMethod(methods, reached))
		}
		if err != nil || !got.Equal(v) {
			return fmt.Errorf("the method gets %s", outcome(m.Args.Type(), got, err))
		}
		if _, _, err := codec.Dispatch(methods[i:], calldata, true, model.Lenient); !m.Payable && !errors.Is(err, model.ErrNotPayable) {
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

func selectorWitness(codec *model.Codec, first, second model.Signature, v *model.Value) (Exhibit, bool) {
	methods := []model.Method{must(codec.Method(first)), must(codec.Method(second))}
	calldata, err := methods[1].Call(v)
	reached, got, refusal := codec.Dispatch(methods, calldata, false, model.Lenient)
	if cmp.Or(err, refusal) != nil || reached != 0 || methods[0].Selector != methods[1].Selector || first.Name == second.Name {
		return Exhibit{}, false
	}
	e, twin := exhibit(methods[1].Args, v, model.ByteOffsets), exhibit(methods[0].Args, got, model.ByteOffsets)
	e.Type, twin.Type = codec.Preimage(second.Name, second.Args.Parts...), codec.Preimage(first.Name, first.Args.Parts...)
	e.Kind, e.Twin = OneSelector, &twin.Sample
	e.Why = fmt.Sprintf("Both signatures have the selector %s, so a call of %s reaches %s, which comes first.", methods[0].Selector, second.Name, first.Name)
	return e, true
}

func rerunSelectors(rules model.Rules, e Exhibit) (Exhibit, bool, error) {
	second, errSecond := rules.Dialect.ParseSignature(e.Type)
	first, errFirst := rules.Dialect.ParseSignature(e.Twin.Type)
	if err := cmp.Or(errSecond, errFirst); err != nil {
		return Exhibit{}, false, err
	}
	v, err := rules.Dialect.ParseValue(second.Args, e.Value)
	if err != nil {
		return Exhibit{}, false, err
	}
	now, found := selectorWitness(rules.Codec(), first, second, &v)
	return now, found, nil
}
