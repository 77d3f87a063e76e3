package diff_test

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// A responder is a local target whose responses are its own.
type responder struct {
	local
	respond func(protocol.Request) protocol.Response
}

func (l responder) Run(_ context.Context, jobs []diff.Job) ([]diff.Answer, error) {
	return answersOf(jobs, l.respond), nil
}

// dirtyBools has the damaged lists whose one member is a bool, and a bool alone.
var dirtyBools = sync.OnceValue(func() []suite.Task {
	lists := slices.DeleteFunc(slices.Clone(standard()), func(t suite.Task) bool {
		return t.Origin != suite.OfDamagedLists || t.Type.Signature() != "(bool)"
	})
	return append(ofTypes("bool"), lists...)
})

// takesAnyBool reads a bool of 2 as 1.
func takesAnyBool(request protocol.Request) protocol.Response {
	isOfBool := request.Type == "bool" || slices.Equal(request.Types, []string{"bool"})
	if isOfBool && request.Wire != nil && len(*request.Wire) >= model.WordBytes {
		wire := slices.Clone(*request.Wire)
		wire[len(wire)-1] = min(wire[len(wire)-1], 1)
		request.Wire = &wire
	}
	return changed().Respond(request)
}

func opOf(request protocol.Request) protocol.Op {
	if request.Op == protocol.OpDecode && request.Types != nil {
		return protocol.Arguments
	}
	return protocol.Op(request.Op)
}

func lenientIn(op protocol.Op) diff.Target {
	strict := changed()
	return responder{strict, func(request protocol.Request) protocol.Response {
		if opOf(request) == op {
			return takesAnyBool(request)
		}
		return strict.Respond(request)
	}}
}

// withWay has another way to every result, which it leaves out where that agrees, as adapters do.
func withWay(way func(protocol.Request) protocol.Response) diff.Target {
	strict := changed()
	return responder{strict, func(request protocol.Request) protocol.Response {
		response, other := strict.Respond(request), way(request)
		if string(response.Value) != string(other.Value) {
			response.Ways = map[string]protocol.Response{"loose: true": other}
		}
		return response
	}}
}

// wantChange gates one target on the list of another, on the list's own cases and on others.
func wantChange(t *testing.T, was, is diff.Target, want string) {
	t.Helper()
	o := listOf(t, was, dirtyBools())
	for _, tasks := range [][]suite.Task{dirtyBools(), ofTypes("int8")} {
		if ids := newIDs(report(t, was, tasks, o)); ids != nil {
			t.Errorf("unchanged, %q is new", ids)
		}
		ids := newIDs(report(t, is, tasks, o))
		if len(ids) != 1 || !strings.HasPrefix(ids[0], want) {
			t.Errorf("%q, want %q", ids, want)
		}
	}
}

func TestEveryOperationThatTurnsLenientOrStrictIsNew(t *testing.T) {
	t.Parallel()
	for _, op := range protocol.Ops() {
		if !op.DecodesList() {
			continue
		}
		t.Run(string(op), func(t *testing.T) {
			t.Parallel()
			wantChange(t, changed(), lenientIn(op), "policy: newly accepted: bool in ")
			wantChange(t, lenientIn(op), changed(), "policy: newly refused: bool in ")
		})
	}
}

func TestAnotherWayThatTurnsLenientOrStrictIsNew(t *testing.T) {
	t.Parallel()
	strict, lenient := withWay(changed().Respond), withWay(takesAnyBool)
	wantChange(t, strict, lenient, "policy: newly accepted: bool")
	wantChange(t, lenient, strict, "policy: newly refused: bool")
}

// givesFalse answers false to every wire of a bool that it should refuse.
func givesFalse(request protocol.Request) protocol.Response {
	response := changed().Respond(request)
	if response.Error == nil || request.Wire == nil {
		return response
	}
	wrong := protocol.Response{Value: json.RawMessage("false"), Found: "damaged"}
	if request.Types != nil {
		wrong.Value = json.RawMessage("[false]")
	}
	return wrong
}

func TestABugInTheSharedDecoderIsOneFinding(t *testing.T) {
	t.Parallel()
	r := report(t, responder{changed(), givesFalse}, dirtyBools(), diff.Options{})
	ids := slices.DeleteFunc(newIDs(r), func(id string) bool { return !strings.Contains(id, "bool") })
	if !slices.Equal(ids, []string{"policy: another value: bool"}) {
		t.Errorf("%q", ids)
	}
}

// The second run only rechecks the wires that the way gets wrong, and must not take the usual way's refusal for its.
func TestAListThatIsExtendedOnOtherCasesStaysGreen(t *testing.T) {
	t.Parallel()
	target := withWay(func(request protocol.Request) protocol.Response {
		if request.Type == "bool" || slices.Equal(request.Types, []string{"bool"}) {
			return givesFalse(request)
		}
		return changed().Respond(request)
	})
	o := listOf(t, target, dirtyBools())
	extended := testenv.Must(report(t, target, ofTypes("int8"), o).KnownFile())
	o.Known = testenv.Must(diff.ParseKnown(extended, target.Info()))
	if r := report(t, target, dirtyBools(), o); r.Verdict != diff.Agrees || len(r.Divergences) == 0 {
		t.Errorf("%q of %d groups are new", newIDs(r), len(r.Divergences))
	}
}

func TestAnOlderListIsNotAskedWhatItCannotKnow(t *testing.T) {
	t.Parallel()
	strict := changed()
	inCalls := responder{strict, func(request protocol.Request) protocol.Response {
		if opOf(request) == protocol.DecodeCall {
			return givesFalse(request)
		}
		return strict.Respond(request)
	}}
	for unasked, target := range map[string]diff.Target{"decode-call": inCalls, "ways": withWay(givesFalse)} {
		for _, format := range []string{"1", "2", "3"} {
			list := `{"abidiffKnown": ` + format + `, "target": "local", "divergences": []}`
			o := diff.Options{Known: testenv.Must(diff.ParseKnown([]byte(list), target.Info()))}
			r := report(t, target, dirtyBools(), o)
			if r.Verdict != diff.Agrees || len(r.Unchecked) != 1 || !strings.Contains(r.Unchecked[0], unasked) {
				t.Errorf("format %s: %q is new, and %q unchecked", format, newIDs(r), r.Unchecked)
			}
			o.WritesList = true
			if r := report(t, target, dirtyBools(), o); r.Verdict != diff.Diverges || r.Unchecked != nil {
				t.Errorf("format %s: writing it again %s, with %q unchecked", format, r.Verdict, r.Unchecked)
			}
		}
	}
}
