package gethabi

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/ethereum/go-ethereum/accounts/abi"
	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// contractOf parses the query's whole ABI, or its one entry.
func contractOf(q protocol.Query) (abi.ABI, error) {
	if q.Contract == nil {
		return parse(q.Entry)
	}
	return parse(q.Contract...)
}

// selectorOf is how the adapter names an entry to geth, which gives overloads names of its own.
func selectorOf(entry *protocol.Entry) [4]byte {
	return [4]byte(new(model.Keccak(entry.Signature()))[:])
}

func write(q protocol.Query, v *model.Value) ([]byte, error) {
	contract, err := contractOf(q)
	if err != nil {
		return nil, err
	}
	selector := selectorOf(q.Entry)
	switch q.Op {
	case protocol.EncodeDeploy:
		return contract.Pack("", toGo(contract.Constructor.Inputs, q.List, v)...)
	case protocol.EncodeError:
		found, err := contract.ErrorByID(selector)
		if err != nil {
			return nil, err
		}
		wire, err := found.Inputs.Pack(toGo(found.Inputs, q.List, v)...)
		return slices.Concat(found.ID[:len(selector)], wire), err
	}
	method, err := contract.MethodById(selector[:])
	if err != nil {
		return nil, err
	}
	if q.Op == protocol.EncodeResult {
		return method.Outputs.Pack(toGo(method.Outputs, q.List, v)...)
	}
	values := toGo(method.Inputs, q.List, v)
	switch q.Op {
	case protocol.EncodeCall:
		return contract.Pack(method.Name, values...)
	case protocol.EncodeObject:
		for i, input := range method.Inputs {
			own := reflect.New(ownType(input.Type)).Elem()
			setReversed(own, reflect.ValueOf(values[i]))
			values[i] = own.Interface()
		}
	}
	return method.Inputs.Pack(values...)
}

// ownType returns a type as a user might declare it. A struct's fields are in reverse, and tagged by name.
func ownType(t abi.Type) reflect.Type {
	switch t.T {
	case abi.SliceTy:
		return reflect.SliceOf(ownType(*t.Elem))
	case abi.ArrayTy:
		return reflect.ArrayOf(t.Size, ownType(*t.Elem))
	case abi.TupleTy:
		var fields []reflect.StructField
		for i, member := range slices.Backward(t.TupleElems) {
			fields = append(fields, taggedField(i, t.TupleRawNames[i], ownType(*member)))
		}
		return reflect.StructOf(fields)
	}
	return t.GetType()
}

// setReversed copies a value of geth's own type into one of [ownType].
func setReversed(own, x reflect.Value) {
	switch {
	case own.Type() == x.Type():
		own.Set(x)
	case own.Kind() == reflect.Struct:
		for i := range x.NumField() {
			setReversed(own.Field(x.NumField()-1-i), x.Field(i))
		}
	default:
		if own.Kind() == reflect.Slice {
			own.Set(reflect.MakeSlice(own.Type(), x.Len(), x.Len()))
		}
		for i := range x.Len() {
			setReversed(own.Index(i), x.Index(i))
		}
	}
}

// read converts what geth decodes as the list that was meant. If geth chose another, that fails or shows.
func read(q protocol.Query) (r protocol.Reading, err error) {
	contract, err := contractOf(q)
	if err != nil {
		return r, err
	}
	if q.Op == protocol.DecodeLog {
		if len(q.Log.Topics) == 0 {
			return r, errors.New("the log has no topic to find its event by")
		}
		event, err := contract.EventByID(common.BytesToHash(q.Log.Topics[0]))
		if err != nil {
			return r, err
		}
		v, err := unpackLog(event.Inputs, q.Entry, q.List, q.Log)
		return protocol.Reading{Found: event.RawName, List: q.Entry.Logged(q.List), Value: v}, err
	}
	found, values, err := unpackEntry(contract, q)
	if err != nil {
		return r, err
	}
	return protocol.Reading{Found: found, List: q.List, Value: fromGo(q.List, values)}, nil
}

func unpackEntry(contract abi.ABI, q protocol.Query) (found string, values []any, err error) {
	selector, wire := selectorOf(q.Entry), q.Log.Data
	if q.Op.Finds() {
		wire = wire[copy(selector[:], wire):]
	}
	if q.Op == protocol.DecodeError {
		entry, err := contract.ErrorByID(selector)
		if err != nil {
			return "", nil, err
		}
		unpacked, err := entry.Unpack(q.Log.Data)
		values, _ = unpacked.([]any)
		return entry.Name, values, err
	}
	method, err := contract.MethodById(selector[:])
	if err != nil {
		return "", nil, err
	}
	switch q.Op {
	case protocol.DecodeResult:
		values, err = contract.Unpack(method.Name, wire)
	case protocol.DecodeObject:
		values, err = unpackIntoStruct(method.Inputs, wire)
	default:
		values, err = method.Inputs.Unpack(wire)
	}
	return method.RawName, values, err
}

// unpackIntoStruct decodes into a user's struct, whose fields are in reverse and tagged by name. Logs go into maps.
func unpackIntoStruct(args abi.Arguments, wire []byte) ([]any, error) {
	values, err := args.Unpack(wire)
	if err != nil {
		return nil, err
	}
	var fields []reflect.StructField
	for i, arg := range slices.Backward(args) {
		fields = append(fields, taggedField(i, arg.Name, arg.Type.GetType()))
	}
	own := reflect.New(reflect.StructOf(fields))
	if err := args.Copy(own.Interface(), values); err != nil {
		return nil, err
	}
	for i := range values {
		values[i] = own.Elem().Field(len(values) - 1 - i).Interface()
	}
	return values, nil
}

func taggedField(i int, name string, t reflect.Type) reflect.StructField {
	tag := reflect.StructTag(fmt.Sprintf("abi:%q", name))
	return reflect.StructField{Name: fmt.Sprint("Field", i), Type: t, Tag: tag}
}
