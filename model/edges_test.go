package model_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestAnEncoderKeepsNothingOfItsLastRun(t *testing.T) {
	var encoder model.Encoder
	list, word := compileArgs("(uint8[20])"), compile(model.Solcore, "word")
	testenv.Must(encoder.Encode(list, parseValue(list, "(["+strings.Repeat("9,", 19)+"9])")))
	wire := testenv.Must(encoder.Place(word, &model.Value{Word: model.Word{7}}, 2, 20))
	if !bytes.Equal(wire, append(small(0, 0, 7), make([]byte, 17*32)...)) {
		t.Errorf("words that no rule wrote: %x", wire)
	}
	encoder.Trace = &model.Trace{}
	pair := compile(model.Solcore, "pair(word,word)")
	if testenv.Must(encoder.Encode(pair, parseValue(pair, "(1,2)"))); len(encoder.Trace.Spans) != 2 {
		t.Errorf("a trace after a run without one: %+v", encoder.Trace.Spans)
	}
}

func TestAnElementOutsideItsTypeIsRefused(t *testing.T) {
	n := compileArgs("(uint8[])")
	for name, element := range map[string]model.Value{
		"items":    {Items: []model.Value{{}}},
		"a branch": {Choice: 1},
		"2^8":      {Word: model.Word{1 << 8}},
		"2^64":     {Word: model.Word{1: 1}},
	} {
		args := model.Value{Items: []model.Value{{Items: []model.Value{{}, element}}}}
		if wire, err := n.Encode(&args); err == nil {
			t.Errorf("an element with %s gave %x", name, wire)
		}
	}
}

func TestTheFirstBadElementIsTheOneNamed(t *testing.T) {
	args := model.Value{Items: []model.Value{{Word: model.Word{256}}, {Word: model.Word{257}}}}
	if _, err := compileArgs("(uint8,uint8)").Encode(&args); err == nil || !strings.HasPrefix(err.Error(), "256 ") {
		t.Error(err)
	}
}

func TestTheLongestWireIsExactlyTheLimit(t *testing.T) {
	unit, wire := compile(model.Solcore, "unit"), make([]byte, model.MaxWireBytes+1)
	const words = model.MaxWireBytes / model.WordBytes
	for extra, want := range []error{nil, model.ErrLimit} {
		if _, err := new(model.Encoder).Place(unit, &model.Value{}, 0, words+extra); !errors.Is(err, want) {
			t.Errorf("an end %d words past it: %v", extra, err)
		}
		_, err := new(model.Encoder).Place(compile(model.Solcore, "word"), &model.Value{}, words-1+extra, 0)
		if !errors.Is(err, want) {
			t.Errorf("a write %d words past it: %v", extra, err)
		}
		if _, err := unit.Decode(wire[:model.MaxWireBytes+extra], model.Lenient); !errors.Is(err, want) {
			t.Errorf("reading %d bytes past it: %v", extra, err)
		}
	}
}

func TestTheWorkLimitGrowsWithTheWire(t *testing.T) {
	_, err := compile(model.Solcore, "array(unit)").Decode(small(32, 1<<30, 0), model.Lenient)
	if !errors.Is(err, model.ErrLimit) || !strings.Contains(err.Error(), " 1048600 ") { // 2^20 + 8 for each of 3 words
		t.Error(err)
	}
}

func TestNoArgumentsAreNoBytes(t *testing.T) {
	var refusal *model.Refusal
	_, err := compileArgs("()").Decode([]byte{0}, model.Strict)
	if !errors.As(err, &refusal) || *refusal != (model.Refusal{Leniency: model.Trailing}) {
		t.Error(err)
	}
}

func TestALenientDecoderTakesAnUnknownMemberOfASolidityEnumForTheLast(t *testing.T) {
	n := testenv.Must(model.Solidity.Codec().Compile(testenv.Must(model.ParseABIType("uint8", "enum E"))))
	last := model.Word{255}
	if v := testenv.Must(n.Decode(small(1000), model.Lenient)); v.Word != last {
		t.Error(v.Word.Dec())
	}
}

func TestAWaivedConditionIsMetUnderAProbingToo(t *testing.T) {
	rules := model.Solcore.Rules()
	rules.Waived = "waived"
	rules.Unit.Encode = func(w *model.Writer, _, cursor int) int {
		w.Require(false, "waived")
		w.Require(true, "met")
		w.Require(false, "unmet")
		return cursor
	}
	encoder := model.Encoder{Probing: &model.Probing{}}
	testenv.Must(encoder.Encode(testenv.Must(rules.Codec().Compile(&model.Type{})), &model.Value{}))
	if got := encoder.Probing.Unmet(); got != "unmet" {
		t.Errorf("the first unmet condition is %q", got)
	}
}

func TestOnlyAnArgumentListMayWriteAnOffsetBeforeTheWire(t *testing.T) {
	rules := model.Solcore.Rules()
	rules.Unit.Encode = func(w *model.Writer, _, cursor int) int { w.Offset(-1, 0); return cursor }
	if wire, err := testenv.Must(rules.Codec().Compile(&model.Type{})).Encode(&model.Value{}); err == nil {
		t.Errorf("it gave %x", wire)
	}
}
