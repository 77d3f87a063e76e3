package gethabi

import (
	"bytes"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// Implementation returns geth's codec. It has no packed encoding.
func Implementation() protocol.Implementation {
	alone := func(t *model.Type) *model.Type { return &model.Type{Kind: model.Tuple, Parts: []*model.Type{t}} }
	return protocol.Implementation{
		Hello: protocol.Hello{Name: "geth", Version: Version(), Dialect: new(model.Solidity),
			Unsupported: []string{protocol.IndexedComposite, protocol.UnnamedMember, protocol.BuiltInError},
			Ops: []protocol.Op{protocol.Arguments, protocol.Range, protocol.Resource, protocol.Selector,
				protocol.SelectorABI, protocol.EncodeEvent, protocol.DecodeEvent, protocol.EncodeFilter,
				protocol.EncodeNamed, protocol.DecodeNamed, protocol.EncodeObject, protocol.DecodeObject,
				protocol.EncodeCall, protocol.DecodeCall, protocol.EncodeResult, protocol.DecodeResult,
				protocol.EncodeError, protocol.DecodeError, protocol.EncodeDeploy, protocol.DecodeLog}},
		Encode: func(t *model.Type, v *model.Value) ([]byte, error) {
			return pack(alone(t), &model.Value{Items: []model.Value{*v}})
		},
		Decode: func(t *model.Type, wire []byte) (*model.Value, error) {
			v, err := unpack(alone(t), wire)
			if err != nil {
				return nil, err
			}
			return &v.Items[0], nil
		},
		EncodeArguments: pack, DecodeArguments: unpack, EncodeUnchecked: packUnchecked,
		Selector: selector, SelectorABI: selectorABI, EncodeEvent: encodeEvent, DecodeEvent: decodeEvent,
		EncodeFilter: encodeFilter, Write: write, Read: read,
	}
}

// toGo returns the values of a list as geth takes them, which is without static types.
func toGo(args abi.Arguments, list *model.Type, v *model.Value) []any {
	values := make([]any, len(args))
	for i, arg := range args {
		values[i] = ToGo(arg.Type.GetType(), list.Parts[i], &v.Items[i]).Interface()
	}
	return values
}

func pack(list *model.Type, v *model.Value) ([]byte, error) {
	args, err := Arguments(list.Parts...)
	if err != nil {
		return nil, err
	}
	return args.Pack(toGo(args, list, v)...)
}

func unpack(list *model.Type, wire []byte) (*model.Value, error) {
	args, err := Arguments(list.Parts...)
	if err != nil {
		return nil, err
	}
	values, err := args.Unpack(wire)
	return fromGo(list, values), err
}

func fromGo(list *model.Type, values []any) *model.Value {
	v := &model.Value{}
	for i, x := range values {
		v.Items = append(v.Items, FromGo(list.Parts[i], reflect.ValueOf(x)))
	}
	return v
}

var errCannotHold = errors.New("geth's Go type cannot hold the value")

func packUnchecked(t *model.Type, v protocol.Unchecked) ([]byte, error) {
	args, err := Arguments(t)
	if err != nil {
		return nil, err
	}
	x := reflect.New(args[0].Type.GetType()).Elem()
	if err := setUnchecked(x, v); err != nil {
		return nil, err
	}
	return args.Pack(x.Interface())
}

// setUnchecked needs only numbers: Go's types themselves keep every other value in range.
func setUnchecked(x reflect.Value, v protocol.Unchecked) error {
	switch {
	case v.Number != nil && x.Kind() == reflect.Pointer:
		x.Set(reflect.ValueOf(v.Number))
		return nil
	case v.Items != nil && x.Kind() == reflect.Slice:
		x.Set(reflect.MakeSlice(x.Type(), len(v.Items), len(v.Items)))
	case x.Kind() == reflect.Array && x.Len() == len(v.Items):
	case x.Kind() == reflect.Struct && x.NumField() == len(v.Items):
	default:
		return errCannotHold
	}
	for i, item := range v.Items {
		if err := setUnchecked(itemOf(x, i), item); err != nil {
			return err
		}
	}
	return nil
}

func parse[T *protocol.Entry | abi.SelectorMarshaling](entries ...T) (abi.ABI, error) {
	data, err := json.Marshal(entries)
	if err != nil {
		return abi.ABI{}, err
	}
	return abi.JSON(bytes.NewReader(data))
}

func selector(signature string) ([]byte, error) {
	function, err := abi.ParseSelector(signature)
	if err != nil {
		return nil, err
	}
	contract, err := parse(function)
	return contract.Methods[function.Name].ID, err
}

func selectorABI(function *protocol.Entry) ([]byte, error) {
	contract, err := parse(function)
	return contract.Methods[function.Name].ID, err
}

func encodeEvent(entry *protocol.Entry, list *model.Type, v *model.Value) (log protocol.Log, err error) {
	contract, err := parse(entry)
	if err != nil {
		return log, err
	}
	event := contract.Events[entry.Name]
	if !event.Anonymous {
		log.Topics = append(log.Topics, event.ID[:])
	}
	var data []any
	for i, x := range toGo(event.Inputs, list, v) {
		if !event.Inputs[i].Indexed {
			data = append(data, x)
			continue
		}
		topics, err := abi.MakeTopics([]any{x})
		if err != nil {
			return log, err
		}
		log.Topics = append(log.Topics, topics[0][0][:])
	}
	log.Data, err = event.Inputs.NonIndexed().Pack(data...)
	return log, err
}

func encodeFilter(entry *protocol.Entry, list *model.Type, allowed [][]model.Value) ([][]protocol.Bytes, error) {
	contract, err := parse(entry)
	if err != nil {
		return nil, err
	}
	event := contract.Events[entry.Name]
	var query [][]any
	if !event.Anonymous {
		query = append(query, []any{event.ID})
	}
	for i, input := range event.Inputs {
		var values []any
		for _, v := range allowed[i] {
			values = append(values, ToGo(input.Type.GetType(), list.Parts[i], &v).Interface())
		}
		if input.Indexed {
			query = append(query, values)
		}
	}
	topics, err := abi.MakeTopics(query...)
	filter := make([][]protocol.Bytes, len(topics))
	for i, hashes := range topics {
		filter[i] = []protocol.Bytes{}
		for _, hash := range hashes {
			filter[i] = append(filter[i], hash[:])
		}
	}
	return filter, err
}

func decodeEvent(entry *protocol.Entry, list *model.Type, log protocol.Log) (*model.Value, error) {
	contract, err := parse(entry)
	if err != nil {
		return nil, err
	}
	return unpackLog(contract.Events[entry.Name].Inputs, entry, list, log)
}

// unpackLog does what a generated binding does.
func unpackLog(inputs abi.Arguments, entry *protocol.Entry, list *model.Type, log protocol.Log) (*model.Value, error) {
	values := map[string]any{}
	var topics []common.Hash
	for _, topic := range log.Topics[min(len(log.Topics), entry.SignatureTopics()):] {
		topics = append(topics, common.BytesToHash(topic))
	}
	indexed := slices.DeleteFunc(slices.Clone(inputs), func(a abi.Argument) bool { return !a.Indexed })
	err := errors.Join(inputs.UnpackIntoMap(values, log.Data), abi.ParseTopicsIntoMap(values, indexed, topics))
	if err != nil {
		return nil, err
	}
	v := &model.Value{}
	for i, t := range entry.Logged(list).Parts {
		v.Items = append(v.Items, FromGo(t, reflect.ValueOf(values[inputs[i].Name])))
	}
	return v, nil
}
