package targets

import (
	"fmt"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

func jsSyntax(t *model.Type, v protocol.Unchecked, items string) string {
	switch {
	case v.Number != nil:
		return v.String() + "n"
	case t.Kind == model.Bool:
		return v.String()
	case t.Kind == model.String:
		return quoted(v.Bytes)
	case t.Kind.IsAtom():
		return strconv.Quote(v.String())
	}
	return "[" + items + "]"
}

// jsValues returns the call's values as an array, with each tuple as the operation hands it over.
func (c call) jsValues(write syntax) string {
	var withObjects syntax
	withObjects = func(t *model.Type, v protocol.Unchecked, items string) string {
		if t.Kind != model.Tuple || !c.is(protocol.EncodeObject) {
			return write(t, v, items)
		}
		// Only a computed key can be __proto__.
		return "{ " + joined(v.Items, func(i int, member protocol.Unchecked) string {
			value := withObjects.items(&model.Type{Parts: t.Parts[i : i+1]}, []protocol.Unchecked{member})
			return fmt.Sprintf("[%q]: %s", t.Names[i], value)
		}) + " }"
	}
	return "[" + c.arguments(withObjects) + "]"
}

// jsChoices returns what a filter allows for each input: null, a value, or an array of them.
func (c call) jsChoices() []string {
	choices := c.choices(jsSyntax)
	for i, values := range c.allowed {
		if len(values) == 0 {
			choices[i] = "null"
		} else if len(values) > 1 {
			choices[i] = "[" + choices[i] + "]"
		}
	}
	return choices
}

func ethersCall(c call) string {
	types, values := "["+c.typeNames()+"]", c.jsValues(jsSyntax)
	if c.ABI != nil {
		types = c.parameters()
	}
	selector := func(declared string) string {
		return "lib.id(lib.Fragment.from(" + declared + ").format()).slice(0, 10)"
	}
	method := func(name string, arguments ...string) string {
		return "new lib.Interface(" + c.contract() + ")." + name + "(" + strings.Join(arguments, ", ") + ")"
	}
	key := func() string { return strconv.Quote(c.ABI.Signature()) }
	switch protocol.Op(c.Op) {
	case protocol.Selector:
		return selector(strconv.Quote("function " + strings.TrimPrefix(c.Signature, "function ")))
	case protocol.SelectorABI:
		return selector(c.entry())
	case protocol.Packed:
		return "(lib.solidityPacked ?? lib.solidityPack)(" + types + ", " + values + ")"
	case protocol.EncodeEvent:
		return method("encodeEventLog", key(), values)
	case protocol.DecodeEvent:
		return method("decodeEventLog", key(), c.wire(jsHex), "["+c.topics()+"]")
	case protocol.EncodeFilter:
		return method("encodeFilterTopics", key(), "["+strings.Join(c.jsChoices(), ", ")+"]")
	case protocol.EncodeCall:
		return method("encodeFunctionData", key(), values)
	case protocol.DecodeCall:
		return method("parseTransaction", "{ data: "+c.wire(jsHex)+" }")
	case protocol.EncodeResult:
		return method("encodeFunctionResult", key(), values)
	case protocol.DecodeResult:
		return method("decodeFunctionResult", key(), c.wire(jsHex))
	case protocol.EncodeError:
		return method("encodeErrorResult", key(), values)
	case protocol.DecodeError:
		return method("parseError", c.wire(jsHex))
	case protocol.EncodeDeploy:
		return method("encodeDeploy", values)
	case protocol.DecodeLog:
		return method("parseLog", "{ topics: ["+c.topics()+"], data: "+c.wire(jsHex)+" }")
	}
	if c.Wire != nil {
		return "[...new lib.AbiCoder().decode(" + types + ", " + c.wire(jsHex) + ")]"
	}
	return "new lib.AbiCoder().encode(" + types + ", " + values + ")"
}

func viemCall(c call) string {
	const selector = "(viem.toFunctionSelector ?? viem.getFunctionSelector)"
	values := c.jsValues(jsSyntax)
	function := func(name string, fields ...string) string {
		return "viem." + name + "({ abi: " + c.contract() + ", " + strings.Join(fields, ", ") + " })"
	}
	named := func(field string) string { return field + ": " + strconv.Quote(c.ABI.Name) }
	data := func() string { return "data: " + c.wire(jsHex) }
	switch protocol.Op(c.Op) {
	case protocol.Selector:
		return selector + "(" + strconv.Quote(c.Signature) + ")"
	case protocol.SelectorABI:
		return selector + "(" + c.entry() + ")"
	case protocol.Packed:
		return "viem.encodePacked([" + c.typeNames() + "], " + values + ")"
	case protocol.EncodeEvent:
		return function("encodeEventTopics", named("eventName"),
			"args: "+values+".filter((_, i) => "+c.parameters()+"[i].indexed)")
	case protocol.DecodeEvent, protocol.DecodeLog:
		return function("decodeEventLog", data(), "topics: ["+c.topics()+"]")
	case protocol.EncodeFilter:
		choices := c.jsChoices()
		for i, input := range c.ABI.Inputs {
			choices[i] = input.Name + ": " + choices[i]
		}
		return function("encodeEventTopics", named("eventName"), "args: { "+strings.Join(choices, ", ")+" }")
	case protocol.EncodeCall:
		return function("encodeFunctionData", named("functionName"), "args: "+values)
	case protocol.DecodeCall:
		return function("decodeFunctionData", data())
	case protocol.EncodeResult:
		if c.Contract = nil; len(c.values) == 1 {
			values = c.arguments(jsSyntax)
		}
		return function("encodeFunctionResult", named("functionName"), "result: "+values)
	case protocol.DecodeResult:
		return function("decodeFunctionResult", named("functionName"), "args: "+c.resultOf.jsValues(jsSyntax), data())
	case protocol.EncodeError:
		return function("encodeErrorResult", named("errorName"), "args: "+values)
	case protocol.DecodeError:
		return function("decodeErrorResult", data())
	case protocol.EncodeDeploy:
		return function("encodeDeployData", `bytecode: "0x"`, "args: "+values)
	}
	if c.Wire != nil {
		return "viem.decodeAbiParameters(" + c.parameters() + ", " + c.wire(jsHex) + ")"
	}
	return "viem.encodeAbiParameters(" + c.parameters() + ", " + values + ")"
}

func web3Call(c call) string {
	values := c.jsValues(func(t *model.Type, v protocol.Unchecked, items string) string {
		if v.Number != nil {
			return strconv.Quote(v.String())
		}
		return jsSyntax(t, v, items)
	})
	switch protocol.Op(c.Op) {
	case protocol.Selector:
		return "abi.encodeFunctionSignature(" + strconv.Quote(c.Signature) + ")"
	case protocol.SelectorABI:
		return "abi.encodeFunctionSignature(" + c.entry() + ")"
	case protocol.DecodeEvent, protocol.DecodeLog:
		c.Topics = c.Topics[min(len(c.Topics), c.ABI.SignatureTopics()):]
		return fmt.Sprintf("abi.decodeLog(%s, %s, [%s])", c.parameters(), c.wire(jsHex), c.topics())
	case protocol.EncodeCall:
		return "abi.encodeFunctionCall(" + c.entry() + ", " + values + ")"
	case protocol.DecodeCall:
		return "abi.decodeFunctionCall(" + c.entry() + ", " + c.wire(jsHex) + ")"
	case protocol.DecodeResult:
		return "abi.decodeFunctionReturn(" + c.entry() + ", " + c.wire(jsHex) + ")"
	case protocol.DecodeError:
		return "abi.decodeContractErrorData(" + c.contract() + `.filter((entry) => entry.type === "error"), ` +
			"{ data: " + c.wire(jsHex) + ", setDecodedProperties: console.log })"
	}
	if c.Wire != nil {
		return "abi.decodeParameters(" + c.parameters() + ", " + c.wire(jsHex) + ")"
	}
	return "abi.encodeParameters(" + c.parameters() + ", " + values + ")"
}
