package compilers

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/model"
)

type vyperSource struct {
	structs, methods strings.Builder
	names            map[string]string // of structs, by their members
	echoes           map[string][]echo // by parameters
	// before4 is set for Vyper 0.3, which has other names for some things.
	before4 bool
	// decoder is the name of the built-in that decodes.
	decoder string
	// maxItems and maxBytes are the bounds in the job that is being written.
	maxItems, maxBytes int
	locals             int
}

func (v vyper) render(jobs []diff.Job) contract {
	k := contract{extension: ".vy", language: "python", comment: "#"}
	s := vyperSource{names: map[string]string{}, echoes: map[string][]echo{},
		before4: strings.HasPrefix(v.version, "0.3."), decoder: v.decoder}
	for i, job := range jobs {
		s.maxItems, s.maxBytes = 4, 3*model.WordBytes
		s.widen(&job.Value)
		k.encoders = append(k.encoders, []encoder{s.encoder(i, job)})
		k.echoes = append(k.echoes, s.echoesOf(i, job))
	}
	k.source = s.structs.String() + "reached: uint256\n\n@external\ndef nothing():\n    pass\n" + s.methods.String()
	return k
}

func (s *vyperSource) widen(v *model.Value) {
	s.maxItems, s.maxBytes = max(s.maxItems, len(v.Items)), max(s.maxBytes, len(v.Bytes))
	for i := range v.Items {
		s.widen(&v.Items[i])
	}
}

// variables declares v0, v1 and so on. It also returns the result of a method that returns them, and that statement.
func (s *vyperSource) variables(types []*model.Type) (declared []string, result, last string) {
	var names, typeNames []string
	for i, t := range types {
		names, typeNames = append(names, "v"+strconv.Itoa(i)), append(typeNames, s.typeName(t))
		declared = append(declared, names[i]+": "+typeNames[i])
	}
	switch len(types) {
	case 0:
	case 1:
		result = " -> " + typeNames[0]
	default:
		result = " -> (" + strings.Join(typeNames, ", ") + ")"
	}
	return declared, result, strings.TrimSpace("return " + strings.Join(names, ", "))
}

func (s *vyperSource) encoder(i int, job diff.Job) encoder {
	name := "encode" + strconv.Itoa(i)
	declared, result, last := s.variables(job.Types())
	fmt.Fprintf(&s.methods, "\n@external\ndef %s()%s:\n", name, result)
	s.locals = 0
	for n, t := range job.Types() {
		value := s.literal(t, &valuesOf(job)[n])
		fmt.Fprintf(&s.methods, "    %s = %s\n", declared[n], value)
	}
	s.methods.WriteString("    " + last + "\n")
	return encoder{calldata: new(selectorOf(model.Solidity.Codec(), name))[:]}
}

func (s *vyperSource) echoesOf(i int, job diff.Job) []echo {
	declared, result, last := s.variables(job.Types())
	key := fmt.Sprint(job.Type.Signature(), job.HasList(), s.maxItems, s.maxBytes)
	if s.echoes[key] != nil {
		return s.echoes[key]
	}
	add := func(e echo, parameters, body string, types ...*model.Type) {
		name := echoName(key + e.variant)
		e.selector, e.mark = selectorOf(model.Solidity.Codec(), name, types...), uint64(2*i+len(s.echoes[key])+1)
		fmt.Fprintf(&s.methods, "\n@external\ndef %s(%s)%s:\n    self.reached = %d\n    %s\n",
			name, parameters, result, e.mark, body)
		s.echoes[key] = append(s.echoes[key], e)
	}
	add(echo{variant: asParameters}, strings.Join(declared, ", "), last, job.Types()...)
	if !job.HasList() {
		// There is room for a block that has been moved.
		room := model.WordBytes * (2*s.maxWords(job.Type) + 2)
		add(echo{variant: "abi_decode", takesBytes: true}, fmt.Sprintf("wire: Bytes[%d]", room),
			fmt.Sprintf("return %s(wire, %s)", s.decoder, s.typeName(job.Type)), bytesType)
	}
	return s.echoes[key]
}

// maxWords is at least the size of the type's longest encoding within the bounds.
func (s *vyperSource) maxWords(t *model.Type) (words int) {
	for _, part := range t.Parts {
		words += s.maxWords(part)
	}
	switch t.Kind {
	case model.Bytes, model.String:
		return 3 + s.maxBytes/model.WordBytes
	case model.Array:
		return 2 + s.maxItems*words
	case model.FixedArray:
		return 1 + t.Size*words
	}
	return 1 + words
}

func (s *vyperSource) typeName(t *model.Type) string {
	switch t.Kind {
	case model.Bytes:
		return fmt.Sprintf("Bytes[%d]", s.maxBytes)
	case model.String:
		return fmt.Sprintf("String[%d]", s.maxBytes)
	case model.Array:
		return fmt.Sprintf("DynArray[%s, %d]", s.typeName(t.Parts[0]), s.maxItems)
	case model.FixedArray:
		return fmt.Sprintf("%s[%d]", s.typeName(t.Parts[0]), t.Size)
	case model.Tuple:
		return s.structName(t)
	}
	return t.Signature()
}

func (s *vyperSource) structName(t *model.Type) string {
	var members string
	for i, part := range t.Parts {
		members += fmt.Sprintf("    m%d: %s\n", i, s.typeName(part))
	}
	if _, declared := s.names[members]; !declared {
		s.names[members] = "S" + strconv.Itoa(len(s.names))
		fmt.Fprintf(&s.structs, "struct %s:\n%s\n", s.names[members], members)
	}
	return s.names[members]
}

// literal returns an expression, after writing the statements that it needs.
func (s *vyperSource) literal(t *model.Type, v *model.Value) string {
	switch t.Kind {
	case model.Bool:
		return [...]string{"False", "True"}[v.Word[0]]
	case model.Address:
		return common.Address(v.Word.Bytes20()).Hex() // Vyper wants the checksum's capitals
	case model.Bytes:
		return bytesLiteral(v.Bytes)
	case model.String: // a string literal holds only ASCII
		return fmt.Sprintf("convert(%s, String[%d])", bytesLiteral(v.Bytes), s.maxBytes)
	case model.Array, model.FixedArray:
		if len(v.Items) == 0 {
			return "empty(" + s.typeName(t) + ")"
		}
		return "[" + joinItems(t, v, s.element) + "]"
	case model.Tuple:
		return s.structLiteral(t, v)
	}
	return model.FormatValue(t, v)
}

// element gives an inner array a variable of its type. Vyper infers a nested literal's type from its
// items, and finds none in common if their lengths differ or one is empty.
func (s *vyperSource) element(t *model.Type, v *model.Value) string {
	value := s.literal(t, v)
	if t.Kind != model.Array && t.Kind != model.FixedArray {
		return value
	}
	s.locals++
	fmt.Fprintf(&s.methods, "    a%d: %s = %s\n", s.locals, s.typeName(t), value)
	return "a" + strconv.Itoa(s.locals)
}

func (s *vyperSource) structLiteral(t *model.Type, v *model.Value) string {
	member, whole := "m%d=%s", "%s(%s)"
	if s.before4 {
		member, whole = "m%d: %s", "%s({%s})"
	}
	members := make([]string, len(t.Parts))
	for i, part := range t.Parts {
		members[i] = fmt.Sprintf(member, i, s.literal(part, &v.Items[i]))
	}
	return fmt.Sprintf(whole, s.structName(t), strings.Join(members, ", "))
}

func bytesLiteral(data []byte) string {
	var b strings.Builder
	for _, c := range data {
		fmt.Fprintf(&b, `\x%02x`, c)
	}
	return `b"` + b.String() + `"`
}
