package contracts

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/math"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A RealCall is one that a user supplies, with the fields of a transaction in JSON-RPC.
type RealCall struct {
	From  *common.Address       `json:"from"`
	To    *common.Address       `json:"to"`
	Value *math.HexOrDecimal256 `json:"value"`
	Data  protocol.Bytes        `json:"data"`
	Input protocol.Bytes        `json:"input"`
}

// These limit a user's calls, each of which is damaged.
const (
	maxRealCalls = 1000
	maxCalldata  = 1 << 20
)

// ParseCalls reads JSON transactions, alone or in arrays, or else one calldata on each line.
func ParseCalls(data []byte) (calls []RealCall, err error) {
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(data))
	lines := strings.Split(text, "\n")
	start := slices.IndexFunc(lines, func(line string) bool { return !isProse(line) })
	if start < 0 {
		return nil, errors.New("it has no call")
	}
	if opensJSON(lines[start]) {
		isComment := func(line string) bool { return withoutComment(line) == "" }
		calls, err = parseTransactions(strings.Join(slices.DeleteFunc(lines[start:], isComment), "\n"))
	} else {
		calls, err = parseLines(lines, start)
	}
	if err != nil {
		return nil, err
	}
	if len(calls) == 0 || len(calls) > maxRealCalls {
		return nil, fmt.Errorf("it has %d calls, and may have 1 to %d", len(calls), maxRealCalls)
	}
	for i := range calls {
		if err := calls[i].settle(); err != nil {
			return nil, fmt.Errorf("call %d %w", i+1, err)
		}
	}
	return calls, nil
}

func (c *RealCall) settle() error {
	if len(c.Data) == 0 {
		c.Data = c.Input
	}
	switch {
	case len(c.Data) < len(model.Selector{}):
		return errors.New(`has no "data" or "input" with a selector`)
	case len(c.Input) > 0 && !bytes.Equal(c.Data, c.Input):
		return errors.New(`has a "data" and an "input" that differ`)
	case len(c.Data) > maxCalldata:
		return fmt.Errorf("is longer than %d MiB", maxCalldata>>20)
	case c.Value != nil && (*big.Int)(c.Value).Sign() < 0:
		return errors.New("has a negative value")
	}
	return nil
}

// UnmarshalJSON also reads a string, which is a calldata, and a node's answer that has a transaction.
func (c *RealCall) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, &c.Data)
	}
	type transaction RealCall
	answer := struct {
		*transaction
		Result *transaction `json:"result"`
	}{(*transaction)(c), (*transaction)(c)}
	return json.Unmarshal(data, &answer)
}

func parseTransactions(text string) (calls []RealCall, err error) {
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var raw json.RawMessage
		err := decoder.Decode(&raw)
		if errors.Is(err, io.EOF) {
			return calls, nil
		}
		var some []RealCall
		if err == nil && raw[0] != '[' {
			raw = slices.Concat([]byte("["), raw, []byte("]"))
		}
		if err == nil {
			err = json.Unmarshal(raw, &some)
		}
		if err != nil {
			return nil, fmt.Errorf("after %d calls: %w", len(calls), err)
		}
		calls = append(calls, some...)
	}
}

func withoutComment(line string) string {
	line, _, _ = strings.Cut(line, "#")
	line, _, _ = strings.Cut(line, "//")
	return strings.TrimSpace(line)
}

func opensJSON(line string) bool { return strings.IndexAny(strings.TrimSpace(line), "[{") == 0 }

var mayHoldCalldata = regexp.MustCompile(`(?i)0x|([0-9a-f]\s*){8}`)

// isProse reports whether a line is blank, a comment or a title.
func isProse(line string) bool {
	return !opensJSON(line) && !mayHoldCalldata.MatchString(withoutComment(line))
}

func parseLines(lines []string, start int) (calls []RealCall, err error) {
	for i := start; i < len(lines); i++ {
		digits := strings.Join(strings.Fields(withoutComment(lines[i])), "")
		if digits == "" {
			continue
		}
		var call RealCall
		if err := call.Data.UnmarshalText([]byte(strings.Trim(digits, `",`))); err != nil {
			return nil, fmt.Errorf("line %d is not hex: %w", i+1, err)
		}
		calls = append(calls, call)
	}
	return calls, nil
}

// runRealCalls makes the user's calls in order, and reports which were made. One that fails after those before it
// is tried from the first state too, since the calls need not be a history. The search starts from both states.
func (d *deployment) runRealCalls(trials []*trial) (used []bool) {
	used = make([]bool, len(d.Calls))
	now := &history{state: d.state}
	for i, call := range d.Calls {
		if d.ctx.Err() != nil {
			return slices.Repeat([]bool{true}, len(used)) // the report says that the contract was cut short
		}
		m := evm.Message{From: *cmp.Or(call.From, &deployer), To: d.at, Data: call.Data}
		if call.Value != nil {
			m.Value.SetFromBig((*big.Int)(call.Value))
		}
		var codeless []common.Address
		if call.From != nil {
			codeless = []common.Address{m.From}
		}
		if call.To != nil && *call.To != d.at && d.isFromState && len(d.state.Code(*call.To)) > 0 {
			m.To = *call.To
		}
		for _, t := range trials {
			if t.isRunning && m.To == d.at && t.takeRealCall(m, codeless, now) {
				used[i] = true
			}
		}
		outcome := d.world.Call(evm.Scene{State: now.state, Codeless: codeless}, m, evm.Effects)
		used[i] = used[i] || m.To != d.at && outcome.OK
		if outcome.ChangesState() {
			now = now.then(m, outcome)
		}
	}
	if now.length > 0 {
		d.afterRealCalls = now
	}
	return used
}

// takeRealCall reports whether the call is one of the trial's function.
func (t *trial) takeRealCall(m evm.Message, codeless []common.Address, now *history) bool {
	wire, isOwn := bytes.CutPrefix(m.Data, t.selector[:])
	if !isOwn {
		return false
	}
	v, _, err := t.arguments().decode(wire, model.SolcCalldataPolicy)
	if err != nil {
		v, _, err = t.arguments().decode(wire, model.Lenient)
	}
	if err != nil {
		return false
	}
	a := attempt{from: m.From, wei: m.Value, scene: evm.Scene{Codeless: codeless}}
	a, isValid := t.withValue(a, v.Clone())
	if !isValid {
		return false
	}
	if !t.damageRealCall(a.after(now), wire) && now.length > 0 {
		t.damageRealCall(a.after(&history{state: t.state}), wire)
	}
	return true
}

// damageRealCall reports whether the call succeeds.
func (t *trial) damageRealCall(a attempt, given []byte) bool {
	s, isNew := t.consider(a, nil)
	b := t.newBaseline(a)
	if !bytes.Equal(given, a.wire) {
		t.try(b, t.arguments(), damaged{wire: given, form: "the call as it was given", cause: GivenCall})
	}
	t.damage(b, s, isNew)
	return s.succeeds
}
