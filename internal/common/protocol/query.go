package protocol

import (
	"errors"

	"example.com/abicheck/model"
)

// A Query is a request about names or a whole ABI.
type Query struct {
	Op       Op
	Contract []*Entry
	// Entry is the one that is meant, and List the tuple of its inputs, or of its outputs for a result.
	// An operation that [Op.Finds] must use neither to choose.
	Entry *Entry
	List  *model.Type
	// Log has the wire to read in its Data, and topics only if the operation [Op.ReadsLog].
	Log Log
}

// A Reading is a decoded value with its type, and the name of the entry that it was read as.
type Reading struct {
	Found string
	List  *model.Type
	Value *model.Value
}

func (impl Implementation) query(request Request) (Response, error) {
	q := Query{Op: Op(request.Op), Contract: request.Contract, Entry: request.ABI}
	list := q.Entry.Args
	if q.Op == EncodeResult || q.Op == DecodeResult {
		list = q.Entry.Results
	}
	var err error
	if q.List, err = list(); err != nil {
		return Response{}, err
	}
	if !q.Op.Reads() {
		v, err := UnmarshalValue(q.List, request.Value)
		if err != nil {
			return Response{}, err
		}
		return wireResponse(impl.Write(q, &v))
	}
	if request.Wire == nil {
		return Response{}, errNoWire
	}
	q.Log = Log{request.Topics, *request.Wire}
	reading, err := impl.Read(q)
	if err != nil {
		return Response{}, err
	}
	return Response{Found: reading.Found, Value: MarshalValue(reading.List, reading.Value)}, nil
}

// filterType is the type of a filter's "value": for each input, an array of the values that it may have.
func filterType(args *model.Type) *model.Type {
	t := &model.Type{Kind: model.Tuple}
	for _, part := range args.Parts {
		t.Parts = append(t.Parts, &model.Type{Kind: model.Array, Parts: []*model.Type{part}})
	}
	return t
}

// FilterValue returns the values that a filter allows for each input as one value, with its type.
func FilterValue(args *model.Type, allowed [][]model.Value) (*model.Type, *model.Value) {
	v := &model.Value{}
	for _, values := range allowed {
		v.Items = append(v.Items, model.Value{Items: values})
	}
	return filterType(args), v
}

func (impl Implementation) filter(request Request) (Response, error) {
	args, err := request.ABI.Args()
	if err != nil {
		return Response{}, err
	}
	v, err := UnmarshalValue(filterType(args), request.Value)
	if err != nil {
		return Response{}, err
	}
	allowed := make([][]model.Value, len(v.Items))
	for i, values := range v.Items {
		if allowed[i] = values.Items; len(values.Items) > 0 && !request.ABI.Inputs[i].IsIndexed() {
			return Response{}, errors.New("a filter can name only the values of indexed inputs")
		}
	}
	filter, err := impl.EncodeFilter(request.ABI, args, allowed)
	return Response{Filter: append([][]Bytes{}, filter...)}, err
}
