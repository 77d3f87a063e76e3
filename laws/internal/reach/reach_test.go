package reach_test

import (
	"slices"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws/internal/reach"
	"example.com/abicheck/model"
)

// ownStrings changes the rule for strings, which Solcore's default scope lacks.
func ownStrings() model.Rules {
	rules := model.Solcore.Rules()
	stock := rules.String.Encode
	rules.String.Encode = func(w *model.Writer, at, cursor int) int { return stock(w, at, cursor) }
	return rules
}

func TestWidenAddsJustTheFormsOfChangedRules(t *testing.T) {
	stock, changed := model.Solcore.Rules(), ownStrings()
	universe := testenv.Must(enum.New(stock.Codec(), enum.DefaultBounds()))
	if _, added := reach.Widen(&stock, universe); added != nil {
		t.Errorf("the stock rules add %v", added)
	}
	bounds, added := reach.Widen(&changed, universe)
	widened := testenv.Must(enum.New(changed.Codec(), bounds))
	hasStrings := widened.Has(model.Solcore.FormOf(&model.Type{Kind: model.String}))
	if !slices.Equal(added, []string{"string"}) || !hasStrings {
		t.Errorf("added %v, and the bounds are %+v", added, bounds)
	}
}

func TestAWatchSeesAChangedRuleOnlyOnceItRuns(t *testing.T) {
	watch := reach.NewWatch(ownStrings())
	encode := func(kind model.Kind) {
		n := testenv.Must(watch.Rules.Codec().Compile(&model.Type{Kind: kind}))
		testenv.Must(n.Encode(&model.Value{}))
	}
	encode(model.Bytes)
	if len(watch.Ran()) != 0 || !slices.Equal(watch.Changed, []string{"String"}) {
		t.Errorf("after bytes, %v of %v ran", watch.Ran(), watch.Changed)
	}
	encode(model.String)
	if !slices.Equal(watch.Ran(), watch.Changed) {
		t.Errorf("after a string, %v ran", watch.Ran())
	}
	watch.Forget()
	if len(watch.Ran()) != 0 {
		t.Errorf("%v was not forgotten", watch.Ran())
	}
}
