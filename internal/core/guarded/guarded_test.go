package guarded_test

import (
	"errors"
	"fmt"
	"testing"

	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func ExampleEncode() {
	rules := model.Solcore.Rules()
	rules.Bool.Encode = func(*model.Writer, int, int) int { panic("unfinished") }
	n, _ := rules.Codec().Compile(&model.Type{Kind: model.Bool})
	_, err := guarded.Encode(&model.Encoder{}, n, &model.Value{})
	fmt.Println(err)
	// Output: panic in the rules: unfinished
}

func TestExpectAllowsAsMuchWorkAsTheWantedValueNeeds(t *testing.T) {
	n := testenv.Must(model.Solcore.Codec().Compile(testenv.Must(model.Solcore.ParseType("array(unit)"))))
	long := &model.Value{Items: make([]model.Value, 4*guarded.QuickWork)}
	wire, decoder := testenv.Must(n.Encode(long)), guarded.Lenient(model.ByteOffsets)
	if got, err := guarded.Expect(&decoder, n, long, wire); err != nil || !got.Equal(long) {
		t.Errorf("expecting the long array: %v", err)
	}
	if _, err := guarded.Expect(&decoder, n, &model.Value{}, wire); !errors.Is(err, model.ErrLimit) {
		t.Errorf("expecting an empty array: %v", err)
	}
}

func TestEachPolicyFindsAQuestionThatFollowsFromAnAnswer(t *testing.T) {
	first, second := model.Strict.Allow(model.Padding), model.Strict.Allow(model.BoolWord)
	hasRun := map[model.Policy]bool{}
	passed := guarded.EachPolicy(func(p model.Policy) (asked model.Policy, ok bool) {
		hasRun[p] = true
		if p&first != 0 {
			return first | second, true
		}
		return first, true
	})
	if !passed || len(hasRun) != 4 || !hasRun[first|second] {
		t.Errorf("it ran under %v", hasRun)
	}
	if guarded.EachPolicy(func(p model.Policy) (model.Policy, bool) { return first, p != first }) {
		t.Error("a failure under one policy was lost")
	}
}
