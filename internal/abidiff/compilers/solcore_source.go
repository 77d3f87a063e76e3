package compilers

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

const solcorePragmas = `pragma no-patterson-condition;
pragma no-coverage-condition;
pragma no-bounded-variable-condition;

// Fills n free words, as earlier work in a call may have.
`

const useMemoryBody = `
  assembly {
    for { let i := 0 } lt(i, n) { i := add(i, 1) } { mstore(add(mload(0x40), mul(i, 32)), 0xdead) }
  }
}
`

// usedWords is more than any case builds and encodes.
const usedWords = 256

type solcoreSource struct {
	*solcoreSyntax
	codec                    *model.Codec
	data, functions, methods strings.Builder
	// encodeArms and readArms choose among the functions. One method that chooses costs the compiler far less than
	// a method for each.
	encodeArms, readArms strings.Builder
	names                map[string]string // of enums, by type
	echoes               map[string][]echo // by type
	readers              map[string]int    // by type and variant
	locals               int
}

var wordType = &model.Type{Kind: model.Uint, Size: 256}

func (c solcore) render(jobs []diff.Job) contract {
	k := contract{extension: c.syntax.extension, language: "text", comment: "//", readers: map[int][]encoder{}}
	s := solcoreSource{solcoreSyntax: c.syntax, codec: c.dialect.Codec(), names: map[string]string{},
		echoes: map[string][]echo{}, readers: map[string]int{}}
	for i, job := range jobs {
		k.encoders = append(k.encoders, s.encoders(i, job))
		var echoes []echo
		if job.IsRoundTrip() && !job.EncodeOnly && c.decodable(job.Type) {
			echoes = s.echoesOf(i, job.Type)
		}
		// The decoders are the same for every reader, so the small types test all that memory adds.
		if echoes != nil && c.hasMemoryChecks() && job.Type.Depth() <= 1 {
			k.readers[i] = s.readersOf(job)
		}
		k.echoes = append(k.echoes, echoes)
	}
	if c.dialect == model.SolcoreRS && c.syntax == &solSyntax {
		k.source = "pragma solcore;\n\n"
	}
	k.source += s.whole()
	return k
}

func (s *solcoreSource) whole() string {
	bytes := s.typeName(bytesType)
	text := s.imports + solcorePragmas + fmt.Sprintf(s.function, "useMemory", "n : word", "()") + useMemoryBody +
		s.data.String() + s.functions.String() + "\ncontract " + contractName + " {\n  constructor() {}\n  " +
		fmt.Sprintf(s.method, "encodeCase", "which : uint256, used : uint256", bytes) +
		"\n    useMemory(Typedef.rep(used));\n    let n : word = Typedef.rep(which);\n" +
		fmt.Sprintf(s.choose, &s.encodeArms) + "  }\n" + s.methods.String()
	if len(s.readers) > 0 {
		text += "  " + fmt.Sprintf(s.method, "readCase", "which : uint256, wire : "+bytes, bytes) +
			"\n    let n : word = Typedef.rep(which);\n" + fmt.Sprintf(s.choose, &s.readArms) + "  }\n"
	}
	return text + "}\n"
}

func number(n int) model.Value { return model.Value{Word: model.Word{uint64(n)}} }

// call returns the calldata of one of the methods that choose.
func (s *solcoreSource) call(job diff.Job, method string, which int, t *model.Type, v model.Value) []byte {
	selector := selectorOf(s.codec, method, wordType, t)
	// Without its arguments, which only changed rules can refuse, the call fails and the report shows that.
	arguments, _ := listOf(job, wordType, t).Encode(&model.Value{Items: []model.Value{number(which), v}})
	return slices.Concat(selector[:], arguments)
}

func (s *solcoreSource) encoders(i int, job diff.Job) []encoder {
	name := "case" + strconv.Itoa(i)
	fmt.Fprintf(&s.functions, "\n// %s\n"+s.function+"\n", job.Type, name, "", s.typeName(bytesType))
	s.locals = 0
	if job.Op == protocol.Packed {
		s.pack(job)
	} else {
		value := s.value(job.Type, &job.Value)
		fmt.Fprintf(&s.functions, "  let v : %s = %s;\n  return abi_encode(v);\n}\n", s.typeName(job.Type), value)
	}
	fmt.Fprintf(&s.encodeArms, s.arm, i, name+"()")
	call := func(used int) []byte { return s.call(job, "encodeCase", i, wordType, number(used)) }
	return []encoder{{"fresh memory", call(0), true}, {"used memory", call(usedWords), true}}
}

// pack takes one operand or two.
func (s *solcoreSource) pack(job diff.Job) {
	function, operands := "concat", joinItems(job.Type, &job.Value, s.value)
	if len(job.Type.Parts) == 1 {
		function = "to_bytes"
	}
	fmt.Fprintf(&s.functions, "  return %s(%s);\n}\n", function, operands)
}

func (s *solcoreSource) echoesOf(i int, t *model.Type) []echo {
	name := s.typeName(t)
	if s.echoes[name] == nil {
		method := echoName(t.String())
		fmt.Fprintf(&s.methods, "  "+s.method+"\n    assembly { sstore(0, %d) }\n    return x;\n  }\n",
			method, "x : "+name, name, i+1)
		s.echoes[name] = []echo{{variant: "calldata", selector: selectorOf(s.codec, method, t), mark: uint64(i + 1)}}
	}
	return s.echoes[name]
}

// The bodies of the functions that decode from memory. Each takes the type.
const (
	withReader = `  let d : ABIDecoder(%[1]s, MemoryWordReader) = ABIDecoder(MemoryWordReader(Typedef.rep(wire) + 32));
  let v : %[1]s = ABIDecode.decode(d, 0);
`
	withABIDecode = `  let v : %[1]s = abi_decode(wire, Proxy : Proxy(%[1]s), Proxy : Proxy(MemoryWordReader));
`
)

// readersOf decodes a type with a reader on the wire's first byte. abi_decode only makes that reader, whatever
// the type, so a word alone tests it, and a fault there hides none in the decoders.
func (s *solcoreSource) readersOf(job diff.Job) []encoder {
	readers := []encoder{s.reader(job, "memory reader", withReader)}
	if job.Type.Kind == model.Uint {
		readers = append(readers, s.reader(job, "abi_decode", withABIDecode))
	}
	return readers
}

func (s *solcoreSource) reader(job diff.Job, variant, body string) encoder {
	name, bytes := s.typeName(job.Type), s.typeName(bytesType)
	which, isWritten := s.readers[name+variant]
	if !isWritten {
		which = len(s.readers)
		s.readers[name+variant] = which
		function := "read" + strconv.Itoa(which)
		fmt.Fprintf(&s.functions, "\n"+s.function+"\n", function, "wire : "+bytes, bytes)
		s.functions.WriteString(fmt.Sprintf(body, name) + "  return abi_encode(v);\n}\n")
		fmt.Fprintf(&s.readArms, s.arm, which, function+"(wire)")
	}
	return encoder{variant, s.call(job, "readCase", which, bytesType, model.Value{Bytes: job.Wire}), true}
}

func (s *solcoreSource) typeName(t *model.Type) string {
	part := func(i int) string { return s.typeName(t.Parts[i]) }
	apply := func(name, arguments string) string { return fmt.Sprintf(s.applied, name, arguments) }
	switch t.Kind {
	case model.Unit:
		return "()"
	case model.Bytes, model.String:
		return apply("memory", t.Signature())
	case model.Pair:
		return "(" + part(0) + ", " + part(1) + ")"
	case model.Sum:
		return apply("sum", part(0)+", "+part(1))
	case model.Tup:
		return apply("ABITuple", part(0))
	case model.Array:
		return apply("memory", apply("DynArray", part(0)))
	case model.Enum:
		return s.enumName(t)
	}
	return t.Signature()
}

func (s *solcoreSource) enumName(t *model.Type) string {
	key := t.String()
	if _, declared := s.names[key]; !declared {
		constructors := slices.Clone(t.Names)
		for i, part := range t.Parts {
			if part.Kind != model.Unit {
				constructors[i] += "(" + s.typeName(part) + ")"
			}
		}
		s.names[key] = "E" + strconv.Itoa(len(s.names))
		fmt.Fprintf(&s.data, "\n"+s.enum+"\n", s.names[key], strings.Join(constructors, s.between))
	}
	return s.names[key]
}

// value returns an expression, after writing the statements that it needs.
func (s *solcoreSource) value(t *model.Type, v *model.Value) string {
	if t.Kind == model.Bytes || t.Kind == model.String {
		return s.blob(t, v.Bytes)
	}
	items := joinItems(t, v, s.value)
	switch t.Kind {
	case model.Unit, model.Pair:
		return "(" + items + ")"
	case model.Bool:
		return model.FormatValue(t, v)
	case model.Sum:
		return t.Constructor(v.Choice) + "(" + items + ")"
	case model.Tup:
		return "ABITuple(" + items + ")"
	case model.Array:
		return s.local(s.typeName(t), "["+items+"]")
	case model.Enum:
		if t.Parts[v.Choice].Kind == model.Unit {
			return s.enumName(t) + "." + t.Names[v.Choice]
		}
		return s.enumName(t) + "." + t.Names[v.Choice] + "(" + items + ")"
	}
	return t.Signature() + "(" + v.Word.Hex() + ")"
}

func (s *solcoreSource) local(typeName, expression string) string {
	s.locals++
	fmt.Fprintf(&s.functions, "  let a%d : %s = %s;\n", s.locals, typeName, expression)
	return "a" + strconv.Itoa(s.locals)
}

// blob writes the bytes by assembly, since a string literal cannot hold them all.
func (s *solcoreSource) blob(t *model.Type, data []byte) string {
	words := (len(data) + model.WordBytes - 1) / model.WordBytes
	pointer := s.local("word", fmt.Sprintf("allocate_memory(%d)", (1+words)*model.WordBytes))
	fmt.Fprintf(&s.functions, "  assembly {\n    mstore(%s, %d)\n", pointer, len(data))
	for i := range words {
		word := model.WordAt(data, i*model.WordBytes)
		fmt.Fprintf(&s.functions, "    mstore(add(%s, %d), %s)\n", pointer, (1+i)*model.WordBytes, word.Hex())
	}
	s.functions.WriteString("  }\n")
	return s.local(s.typeName(t), "memory("+pointer+")")
}
