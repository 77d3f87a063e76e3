package targets

import (
	"bytes"
	"slices"
	"strings"
	"testing"
)

func TestEqualWordsAreWrittenOnce(t *testing.T) {
	a, b := bytes.Repeat([]byte{0xaa}, 32), bytes.Repeat([]byte{0xbb}, 32)
	short := strings.NewReplacer(strings.Repeat("aa", 32), "A", strings.Repeat("bb", 32), "B", "\n    ", " ")
	for want, wire := range map[string][]byte{
		`""`:                      nil,
		`"AAAAAAA"`:               bytes.Repeat(a, 7),
		`"A" * 8`:                 bytes.Repeat(a, 8),
		`"A" * 8 + "aa"`:          slices.Concat(bytes.Repeat(a, 8), a[:1]),
		`"B" + "A" * 90 + "BBA"`:  slices.Concat(b, bytes.Repeat(a, 90), b, b, a),
		`"A" * 9 + "B" * 8 + "A"`: slices.Concat(bytes.Repeat(a, 9), bytes.Repeat(b, 8), a),
	} {
		if got := short.Replace(pythonHex.write(wire)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
