package planted

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// unlisted has bugs that each turn on a combination, which a list of examples is likely to lack.
func unlisted() []Bug {
	return []Bug{
		{"geth-21501", "decode", skipsOneWordAnElement},
		{"viem-4461", "event", signsAnonymousEvents},
		{"viem-159", "event", tripsOverConstructor},
		{"viem-1460", "selector", keepsNameAfterTuple},
		{"alloy-382", "decode", panicsOnCustomError},
		{"sorts-members", "encode", sortsMembers},
		{"signed-topic", "event", readsTopicAsSigned},
		{"empty-string-in-topic", "event", padsEmptyStringInTopic},
		{"filter-drops-zero", "event", takesZeroForAny},
		{"first-overload", "encode", takesFirstOverload},
		{"last-two-byte-character", "decode", ChangesAtoms("string", func(v *model.Value) {
			v.Bytes = []byte(strings.ReplaceAll(string(v.Bytes), "\u07ff", string(utf8.RuneError)))
		})},
	}
}

// skipsOneWordAnElement looks for what follows a fixed array of static tuples as if each took one word.
func skipsOneWordAnElement(impl *protocol.Implementation) {
	own := impl.DecodeArguments
	impl.DecodeArguments = func(args *model.Type, wire []byte) (*model.Value, error) {
		v, err := own(args, wire)
		if err != nil || len(args.Parts) != 2 || args.Parts[0].Kind != model.FixedArray {
			return v, err
		}
		array, next := args.Parts[0], args.Parts[1]
		isDynamic := func(t *model.Type) bool { return t.Bits() == 0 }
		if element := array.Parts[0]; element.Kind == model.Tuple && next.Bits() > 0 &&
			!slices.ContainsFunc(element.Parts, isDynamic) {
			v.Items[1].Word = model.WordAt(wire, array.Size*model.WordBytes)
		}
		return v, nil
	}
}

func signsAnonymousEvents(impl *protocol.Implementation) {
	own := impl.EncodeEvent
	impl.EncodeEvent = func(event *protocol.Entry, args *model.Type, v *model.Value) (protocol.Log, error) {
		log, err := own(event, args, v)
		if event.IsAnonymous() {
			log.Topics = slices.Insert(log.Topics, 0, new(model.Keccak(event.Signature()))[:])
		}
		return log, err
	}
}

// beforeReading lets a bug refuse a query, or panic on it.
func beforeReading(impl *protocol.Implementation, bug func(protocol.Query) error) {
	own := impl.Read
	impl.Read = func(q protocol.Query) (protocol.Reading, error) {
		if err := bug(q); err != nil {
			return protocol.Reading{}, err
		}
		return own(q)
	}
}

func tripsOverConstructor(impl *protocol.Implementation) {
	beforeReading(impl, func(q protocol.Query) error {
		if q.Op == protocol.DecodeLog && q.Contract[0].Type == string(model.ConstructorEntry) {
			return errors.New("a constructor has no signature")
		}
		return nil
	})
}

func panicsOnCustomError(impl *protocol.Implementation) {
	beforeReading(impl, func(q protocol.Query) error {
		if q.Op == protocol.DecodeError && len(q.List.Parts) > 0 && slices.ContainsFunc(q.Contract, isError) {
			panic("a custom error")
		}
		return nil
	})
}

func isError(e *protocol.Entry) bool { return e.Type == string(model.ErrorEntry) }

// keepsNameAfterTuple misreads a signature in which a named parameter comes before a tuple.
func keepsNameAfterTuple(impl *protocol.Implementation) {
	own := impl.Selector
	impl.Selector = func(signature string) ([]byte, error) {
		if strings.Contains(signature, " a, (") {
			return hashed(signature), nil
		}
		return own(signature)
	}
}

func sortsMembers(impl *protocol.Implementation) {
	own := impl.Write
	impl.Write = func(q protocol.Query, v *model.Value) ([]byte, error) {
		for i, input := range q.Entry.Inputs {
			isPair := input.Type == "tuple" && len(input.Components) == 2
			if q.Op == protocol.EncodeObject && isPair && input.Components[0].Name > input.Components[1].Name {
				slices.Reverse(q.List.Parts[i].Parts)
				slices.Reverse(v.Items[i].Items)
			}
		}
		return own(q, v)
	}
}

// readsTopicAsSigned gives the magnitude of a uint256 whose top bit is set, since the protocol has no negative one.
func readsTopicAsSigned(impl *protocol.Implementation) {
	own := impl.DecodeEvent
	impl.DecodeEvent = func(event *protocol.Entry, args *model.Type, log protocol.Log) (*model.Value, error) {
		v, err := own(event, args, log)
		for i, input := range event.Inputs {
			if err == nil && input.IsIndexed() && input.Type == "uint256" {
				v.Items[i].Word.Abs(&v.Items[i].Word)
			}
		}
		return v, err
	}
}

func padsEmptyStringInTopic(impl *protocol.Implementation) {
	own := impl.EncodeEvent
	impl.EncodeEvent = func(event *protocol.Entry, args *model.Type, v *model.Value) (protocol.Log, error) {
		for i, input := range event.Inputs {
			for k, element := range v.Items[i].Items {
				if input.IsIndexed() && input.Type == "string[]" && len(element.Bytes) == 0 {
					v.Items[i].Items[k].Bytes = []byte{0} // it is padded to a word of zeros
				}
			}
		}
		return own(event, args, v)
	}
}

func takesZeroForAny(impl *protocol.Implementation) {
	own := impl.EncodeFilter
	impl.EncodeFilter = func(e *protocol.Entry, args *model.Type, allowed [][]model.Value) ([][]protocol.Bytes, error) {
		for i, values := range allowed {
			if len(values) == 1 && values[0].Equal(&model.Value{}) {
				allowed[i] = nil
			}
		}
		return own(e, args, allowed)
	}
}

func takesFirstOverload(impl *protocol.Implementation) {
	own := impl.Write
	impl.Write = func(q protocol.Query, v *model.Value) ([]byte, error) {
		wire, err := own(q, v)
		i := slices.IndexFunc(q.Contract, func(e *protocol.Entry) bool {
			return e.Type == q.Entry.Type && e.Name == q.Entry.Name
		})
		if err == nil && q.Op == protocol.EncodeCall {
			copy(wire, hashed(q.Contract[i].Signature()))
		}
		return wire, err
	}
}
