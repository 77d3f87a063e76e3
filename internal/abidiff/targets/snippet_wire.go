package targets

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"example.com/abicheck/model"
)

// A hexSyntax has the formats with which one language builds a wire's hex text from pieces.
type hexSyntax struct {
	prefix string
	// repeat takes a text and a count, and whole takes the pieces, with between between them.
	repeat, between, whole string
}

var (
	goHex     = hexSyntax{"0x", "strings.Repeat(%q, %d)", " +\n\t", "%s"}
	javaHex   = hexSyntax{"0x", "%q.repeat(%d)", " +\n    ", "%s"}
	jsHex     = javaHex
	pythonHex = hexSyntax{"", "%q * %d", " +\n    ", "%s"}
	rustHex   = hexSyntax{"0x", "&%q.repeat(%d)", ",\n        ", "[%s].concat()"}
)

// minRun is the fewest equal words that are written as one, with a count.
const minRun = 8

// write returns an expression for the wire's hex. A costly wire has hundreds of equal words, and stays readable.
func (s hexSyntax) write(wire []byte) string {
	var pieces []string
	literal := bytes.NewBufferString(s.prefix)
	flush := func() {
		if literal.Len() > 0 {
			pieces = append(pieces, strconv.Quote(literal.String()))
		}
		literal.Reset()
	}
	for len(wire) > 0 {
		word, count := firstRun(wire)
		wire = wire[count*len(word):]
		text := hex.EncodeToString(word)
		if count < minRun {
			literal.WriteString(strings.Repeat(text, count))
			continue
		}
		flush()
		pieces = append(pieces, fmt.Sprintf(s.repeat, text, count))
	}
	if pieces == nil {
		return strconv.Quote(literal.String())
	}
	flush()
	return fmt.Sprintf(s.whole, strings.Join(pieces, s.between))
}

// firstRun returns the wire's first word, and how often it stands there in a row.
func firstRun(wire []byte) (word []byte, count int) {
	word = wire[:min(len(wire), model.WordBytes)]
	for bytes.HasPrefix(wire[count*len(word):], word) {
		count++
	}
	return word, count
}
