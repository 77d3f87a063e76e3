package interp

import (
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// roundTrip returns a run of a codec on a case in which most nodes are sums.
func roundTrip(rules model.Rules) func() {
	t := testenv.Must(model.Solcore.ParseType("sum(pair(sum(bool,word),sum(unit,array(sum(word,unit)))),word)"))
	v := testenv.Must(model.Solcore.ParseValue(t, "inl((inr(7),inr([inl(1),inr(())])))"))
	n := testenv.Must(rules.Codec().Compile(t))
	encoder, decoder := &model.Encoder{}, &model.Decoder{}
	return func() { testenv.Must(decoder.Decode(n, testenv.Must(encoder.Encode(n, &v)))) }
}

func unpadded() model.Rules {
	for _, example := range testenv.Examples() {
		if example.Name == "unpadded" {
			return testenv.Must(load(example.Source)).Mixed()
		}
	}
	panic("the example is gone")
}

func BenchmarkRoundTrip(b *testing.B) {
	for name, rules := range map[string]model.Rules{"stock": model.Solcore.Rules(), "file": unpadded()} {
		b.Run(name, func(b *testing.B) {
			run := roundTrip(rules)
			b.ReportAllocs()
			for b.Loop() {
				run()
			}
		})
	}
}
