package protocol

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"example.com/abicheck/model"
)

// An Implementation is a codec in Go that can be served. Each function after Decode is
// needed only for the operation that Hello declares. An args is the tuple of an argument list.
type Implementation struct {
	Hello  Hello
	Encode func(t *model.Type, v *model.Value) ([]byte, error)
	Decode func(t *model.Type, wire []byte) (*model.Value, error)

	EncodeArguments func(args *model.Type, v *model.Value) ([]byte, error)
	DecodeArguments func(args *model.Type, wire []byte) (*model.Value, error)
	// EncodeUnchecked is given the values that do not fit t, for Range.
	EncodeUnchecked func(t *model.Type, v Unchecked) ([]byte, error)
	Selector        func(signature string) ([]byte, error)
	SelectorABI     func(function *Entry) ([]byte, error)
	SelectorLibrary func(function *Entry) ([]byte, error)
	Pack            func(args *model.Type, v *model.Value) ([]byte, error)
	EncodeEvent     func(event *Entry, args *model.Type, v *model.Value) (Log, error)
	// DecodeEvent returns a value of event.Logged(args).
	DecodeEvent func(event *Entry, args *model.Type, log Log) (*model.Value, error)
	// EncodeFilter is given, for each input, the values that it may have. None means any.
	EncodeFilter func(event *Entry, args *model.Type, allowed [][]model.Value) ([][]Bytes, error)
	// Write and Read answer the operations on names and on whole ABIs.
	Write func(q Query, v *model.Value) ([]byte, error)
	Read  func(q Query) (Reading, error)
}

// Serve answers requests until its input ends.
func Serve(in io.Reader, out io.Writer, impl Implementation) error {
	requests, responses := json.NewDecoder(in), json.NewEncoder(out)
	for {
		var request Request
		err := requests.Decode(&request)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return fmt.Errorf("bad request: %w", err)
		}
		if err := responses.Encode(impl.Respond(request)); err != nil {
			return err
		}
	}
}

// Respond answers one request. An error is a refusal, and a panic is reported as one.
func (impl Implementation) Respond(request Request) (response Response) {
	defer func() {
		if failure := recover(); failure != nil {
			response = Response{ID: request.ID, Panic: fmt.Sprint(failure)}
		}
	}()
	response, err := impl.answer(request)
	if err != nil {
		response = Response{Error: new(err.Error())}
	}
	response.ID = request.ID
	return response
}

func (impl Implementation) answer(request Request) (Response, error) {
	op := Op(request.Op)
	switch {
	case op == OpHello:
		return Response{Hello: impl.Hello}, nil
	case request.Types != nil && (op == OpEncode || op == OpDecode) && !impl.Hello.Declares(Arguments):
		return Response{}, errors.New("argument lists are not declared")
	case op == OpEncode:
		return impl.encode(request)
	case op == OpDecode:
		return impl.decode(request)
	case !impl.Hello.Declares(op) || op == Arguments || op == Range || op == Resource:
		return Response{}, fmt.Errorf("unknown op %q", op)
	case op == Selector:
		return wireResponse(impl.Selector(request.Signature))
	case op == Packed:
		return impl.withValue(request, impl.Pack)
	case request.ABI == nil:
		return Response{}, errors.New("the request has no abi")
	case op == SelectorABI:
		return wireResponse(impl.SelectorABI(request.ABI))
	case op == SelectorLibrary:
		return wireResponse(impl.SelectorLibrary(request.ABI))
	case op == EncodeEvent || op == DecodeEvent:
		return impl.event(request)
	case op == EncodeFilter:
		return impl.filter(request)
	}
	return impl.query(request)
}

func wireResponse(wire []byte, err error) (Response, error) {
	return Response{Wire: (*Bytes)(&wire)}, err
}

func (impl Implementation) typeOf(request Request) (*model.Type, error) {
	if request.Types == nil {
		return impl.Hello.Dialect.ParseType(request.Type)
	}
	args := &model.Type{Kind: model.Tuple}
	for _, text := range request.Types {
		t, err := impl.Hello.Dialect.ParseType(text)
		if err != nil {
			return nil, err
		}
		args.Parts = append(args.Parts, t)
	}
	return args, nil
}

func (impl Implementation) withValue(request Request,
	encode func(*model.Type, *model.Value) ([]byte, error)) (Response, error) {
	t, err := impl.typeOf(request)
	if err != nil {
		return Response{}, err
	}
	v, err := UnmarshalValue(t, request.Value)
	if err != nil {
		return Response{}, err
	}
	return wireResponse(encode(t, &v))
}

func (impl Implementation) encode(request Request) (Response, error) {
	if request.Types != nil {
		return impl.withValue(request, impl.EncodeArguments)
	}
	if impl.Hello.Declares(Range) {
		var v Unchecked
		t, err := impl.typeOf(request)
		if err := errors.Join(err, json.Unmarshal(request.Value, &v)); err != nil {
			return Response{}, err
		}
		if !v.Fits(t) {
			return wireResponse(impl.EncodeUnchecked(t, v))
		}
	}
	return impl.withValue(request, impl.Encode)
}

var errNoWire = errors.New("the request has no wire")

func (impl Implementation) decode(request Request) (Response, error) {
	t, err := impl.typeOf(request)
	if err != nil {
		return Response{}, err
	}
	if request.Wire == nil {
		return Response{}, errNoWire
	}
	decode := impl.Decode
	if request.Types != nil {
		decode = impl.DecodeArguments
	}
	v, err := decode(t, *request.Wire)
	if err != nil {
		return Response{}, err
	}
	return Response{Value: MarshalValue(t, v)}, nil
}

func (impl Implementation) event(request Request) (Response, error) {
	args, err := request.ABI.Args()
	if err != nil {
		return Response{}, err
	}
	if Op(request.Op) == EncodeEvent {
		v, err := UnmarshalValue(args, request.Value)
		if err != nil {
			return Response{}, err
		}
		log, err := impl.EncodeEvent(request.ABI, args, &v)
		return Response{Topics: append([]Bytes{}, log.Topics...), Wire: (*Bytes)(&log.Data)}, err
	}
	if request.Wire == nil {
		return Response{}, errNoWire
	}
	v, err := impl.DecodeEvent(request.ABI, args, Log{request.Topics, *request.Wire})
	if err != nil {
		return Response{}, err
	}
	return Response{Value: MarshalValue(request.ABI.Logged(args), v)}, nil
}
