package protocol

import (
	"errors"
	"strings"

	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// workPerWord is the cap on the values that the served model builds for each word of a wire.
const workPerWord = 1024

// Model returns the model as an implementation, under its dialect's own policy.
func Model(codec *model.Codec, fault string) Implementation {
	m := served{codec}
	impl := Implementation{
		Hello: Hello{Name: strings.TrimSpace("abicheck " + fault), Version: laws.Version,
			Dialect: new(codec.Dialect())},
		Encode: encoding(codec.Compile, (*model.Node).Encode), Decode: decoding(codec.Compile),
		EncodeArguments: encoding(codec.CompileArgs, (*model.Node).Encode),
		DecodeArguments: decoding(codec.CompileArgs),
		Pack:            encoding(codec.CompileArgs, (*model.Node).Pack),
		EncodeUnchecked: func(*model.Type, Unchecked) ([]byte, error) {
			return nil, errors.New("no value of the type")
		},
		Selector: m.selector, SelectorLibrary: m.selectorLibrary,
		SelectorABI: func(function *Entry) ([]byte, error) { return m.selector(function.Signature()) },
		EncodeEvent: m.encodeEvent, DecodeEvent: m.decodeEvent, EncodeFilter: m.encodeFilter,
		Write: m.write, Read: m.read,
	}
	if codec.Dialect().IsSolidity() {
		impl.Hello.Ops = Ops()
	}
	return impl
}

type compiler = func(*model.Type) (*model.Node, error)

func encoding(compile compiler,
	write func(*model.Node, *model.Value) ([]byte, error)) func(*model.Type, *model.Value) ([]byte, error) {
	return func(t *model.Type, v *model.Value) ([]byte, error) {
		n, err := compile(t)
		if err != nil {
			return nil, err
		}
		return write(n, v)
	}
}

func decoding(compile compiler) func(*model.Type, []byte) (*model.Value, error) {
	return func(t *model.Type, wire []byte) (*model.Value, error) {
		n, err := compile(t)
		if err != nil {
			return nil, err
		}
		work := workPerWord * (1 + len(wire)/model.WordBytes)
		return (&model.Decoder{Policy: n.Codec().Dialect().Policy(), Work: work}).Decode(n, wire)
	}
}

type served struct{ codec *model.Codec }

func (m served) selector(signature string) ([]byte, error) {
	d, err := m.codec.Dialect().ParseDeclaration(signature)
	if err != nil {
		return nil, err
	}
	return new(m.codec.SelectorOf(d))[:], nil
}

func (m served) selectorLibrary(function *Entry) ([]byte, error) {
	args, err := function.Args()
	if err != nil {
		return nil, err
	}
	d := function.Declaration(args)
	for i, p := range function.Inputs {
		d.LibraryTypes = append(d.LibraryTypes, model.LibraryType(args.Parts[i], p.InternalType))
	}
	return new(m.codec.SelectorOf(d))[:], nil
}

func (m served) encodeEvent(entry *Entry, args *model.Type, v *model.Value) (Log, error) {
	event, err := m.codec.Event(entry.Declaration(args))
	if err != nil {
		return Log{}, err
	}
	log, err := event.Encode(v)
	return FromLog(log), err
}

func (m served) decodeEvent(entry *Entry, args *model.Type, log Log) (*model.Value, error) {
	event, err := m.codec.Event(entry.Declaration(args))
	if err != nil {
		return nil, err
	}
	read := model.Log{Data: log.Data}
	for _, topic := range log.Topics {
		if len(topic) != model.WordBytes {
			return nil, errors.New("a topic is not 32 bytes long")
		}
		read.Topics = append(read.Topics, model.Topic(topic))
	}
	return event.Decode(read, m.codec.Dialect().Policy())
}
