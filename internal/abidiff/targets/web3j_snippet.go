package targets

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

func javaSnippet(c call) diff.Reproduction {
	values := func(items []protocol.Unchecked) string {
		return "List<Type> values = List.of(" + javaValues(c.args, items) + ");\n"
	}
	var source string
	switch {
	case c.is(protocol.SelectorABI):
		function := fmt.Sprintf("new Function(%q, values, List.of())", c.ABI.Name)
		source = values(javaSample(c.args).Items) +
			"System.out.println(FunctionEncoder.encode(" + function + ").substring(0, 10));"
	case c.is(protocol.DecodeEvent):
		source = javaEvent(c)
	case c.is(protocol.EncodeCall):
		function := fmt.Sprintf("new Function(%q, values, List.of())", c.ABI.Name)
		source = values(c.values) + "System.out.println(FunctionEncoder.encode(" + function + "));"
	case c.is(protocol.Packed):
		source = values(c.values) + "values.forEach(value -> System.out.print(TypeEncoder.encodePacked(value)));"
	case c.Wire != nil:
		source = "List types = List.of(" + javaReferences(c.args) + ");\n" +
			"List<Type> values = FunctionReturnDecoder.decode(" + c.wire(javaHex) + ", types);\n" +
			"values.forEach(value -> System.out.println(plain(value)));"
	default:
		source = values(c.values) + "System.out.println(FunctionEncoder.encodeConstructor(values));"
	}
	return program("java", ".java", fmt.Sprintf(javaProgram, indented("    ", source)))
}

const javaProgram = `import java.math.BigInteger;
import java.util.List;
import org.web3j.abi.*;
import org.web3j.abi.datatypes.*;
import org.web3j.abi.datatypes.generated.*;
import org.web3j.utils.Numeric;

@SuppressWarnings("unchecked")
class Snippet {
  static Object plain(Type<?> t) {
    if (t.getValue() instanceof List<?> items) return items.stream().map(item -> plain((Type<?>) item)).toList();
    return t.getValue() instanceof byte[] data ? Numeric.toHexString(data) : t.getValue();
  }

  public static void main(String[] args) throws Exception {
%s
  }
}`

func javaEvent(c call) string {
	inputs := joined(c.args.Parts, func(i int, t *model.Type) string {
		return javaReference(t, c.ABI.Inputs[i].IsIndexed())
	})
	return fmt.Sprintf(`Event event = new Event(%q, List.of(%s));
var log = new org.web3j.protocol.core.methods.response.Log();
log.setTopics(List.of(%s));
log.setData(%s);
EventValues values = org.web3j.tx.Contract.staticExtractEventParameters(event, log);
values.getIndexedValues().forEach(value -> System.out.println("topic: " + plain(value)));
values.getNonIndexedValues().forEach(value -> System.out.println("data: " + plain(value)));`,
		c.ABI.Name, inputs, c.topics(), c.wire(javaHex))
}

// hasTuple reports whether the type must be put together by hand, since web3j parses none that has a tuple.
func hasTuple(t *model.Type) bool {
	return suite.Has(t, func(part *model.Type) bool { return part.Kind == model.Tuple })
}

// javaClass names web3j's class for a tuple or an array.
func javaClass(t *model.Type) string {
	node, _ := model.Solidity.Codec().Compile(t) // the case that it is part of has compiled
	switch {
	case t.Kind == model.Array:
		return "DynamicArray"
	case t.Kind == model.FixedArray:
		return "StaticArray" + strconv.Itoa(t.Size)
	case node.Frame().Dynamic:
		return "DynamicStruct"
	}
	return "StaticStruct"
}

func javaGenericClass(t *model.Type) string {
	if t.Kind == model.Tuple {
		return javaClass(t)
	}
	return javaClass(t) + "<" + javaGenericClass(t.Parts[0]) + ">"
}

func javaReferences(tuple *model.Type) string {
	return joined(tuple.Parts, func(_ int, t *model.Type) string { return javaReference(t, false) })
}

func javaReference(t *model.Type, indexed bool) string {
	switch {
	case !hasTuple(t):
		return fmt.Sprintf("TypeReference.makeTypeReference(%q, %t, false)", t.Signature(), indexed)
	case t.Kind == model.Tuple:
		return fmt.Sprintf("new TypeReference<%s>(%t, List.of(%s)) {}", javaClass(t), indexed, javaReferences(t))
	}
	return fmt.Sprintf(`new TypeReference<%s>(%t) {
  final TypeReference element = %s;
  public TypeReference getSubTypeReference() { return element; }
}`, javaGenericClass(t), indexed, javaReference(t.Parts[0], false))
}

func javaValues(t *model.Type, items []protocol.Unchecked) string {
	return joined(items, func(i int, v protocol.Unchecked) string {
		part := t.Parts[min(i, len(t.Parts)-1)]
		switch {
		case !hasTuple(part):
			literal := javaSyntax(part, v, syntax(javaSyntax).items(part, v.Items))
			return fmt.Sprintf("TypeDecoder.instantiateType(%q, %s)", part.Signature(), literal)
		case part.Kind == model.Tuple:
			return fmt.Sprintf("new %s(%s)", javaClass(part), javaValues(part, v.Items))
		}
		element := javaClass(part.Parts[0])
		return fmt.Sprintf("new %s(%s.class, List.of(%s))", javaClass(part), element, javaValues(part, v.Items))
	})
}

// javaSample returns a value of the shape that the adapter uses: web3j reads a signature off the arguments.
func javaSample(t *model.Type) (v protocol.Unchecked) {
	switch t.Kind {
	case model.Bool:
		v.Bool = new(false)
	case model.Uint, model.Int:
		v.Number = new(big.Int)
	case model.Tuple, model.Array:
		for _, part := range t.Parts {
			v.Items = append(v.Items, javaSample(part))
		}
	case model.FixedArray:
		v.Items = slices.Repeat([]protocol.Unchecked{javaSample(t.Parts[0])}, t.Size)
	default:
		v.Bytes = make([]byte, max(1, t.Bits()/8))
	}
	return v
}

func javaSyntax(t *model.Type, v protocol.Unchecked, items string) string {
	text := strconv.Quote(v.String())
	switch {
	case v.Bool != nil:
		return v.String()
	case v.Number != nil:
		return "new BigInteger(" + text + ")"
	case t.Kind == model.String:
		return quoted(v.Bytes)
	case t.Kind == model.Address:
		return text
	case t.Kind.IsAtom():
		return "Numeric.hexStringToByteArray(" + text + ")"
	}
	return "List.of(" + items + ")"
}
