package suite

import (
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// operations returns the tasks that are more than one value's round trip.
func (s *Suite) operations(dear bool) []Task {
	if !s.Codec.Dialect().IsSolidity() {
		return nil
	}
	atoms := s.allAtoms()
	if dear {
		atoms = s.atoms
	}
	var lists []Task
	for _, c := range s.parseCases(argumentLists) {
		lists = append(lists, Task{c, Operation{Op: protocol.Arguments}})
	}
	return slices.Concat(lists, s.selectors(), s.packed(atoms, dear), s.events(), s.outOfRange(), s.costly())
}

const argumentLists = `() = ()
(uint8,bool) = (7,true)
(bytes,bytes) = (0x61,0x6263)
(uint256[2],bytes) = ([11,22],0x61)
(uint8[2][2],string) = ([[11,22],[33,44]],"a")
((uint8,uint8),string) = ((11,22),"a")
(bytes[2],uint256) = ([0x61,0x62],7)
(bytes,uint256[1]) = (0x61,[7])
(string,uint8[],address,bytes) = ("a",[11,22],0x00112233445566778899aabbccddeeff00112233,0x)`

// spellings has functions as people write them, by what is hard in each.
var spellings = [][]string{
	{"a plain function", "f()", "transfer(address,uint256)", "f(bytes32[2][],string)"},
	{"a tuple", "foo((uint256,address))", "f((bool,(bytes,uint8[]))[],uint8)", "f((uint8)[2][])"},
	{"an awkward name", "$(bool)", "_f$1(bool)", "uint(uint8)", "tuple((bool))", "functionOf(bool)", "toString()",
		"myuint(int8)", "__proto__(bool)", "event_(bool)"},
	{"an alias", "f(uint)", "f(int)", "f(uint[2],int[])", "f((uint,int))"},
	{"spaces", "f( uint256 , bool )", " f(bool) ", "f (bool)"},
	{"parameter names", "f(uint256 amount, address to)", "f((bool on, bytes b) s)", "f(tuple(bool on) s)"},
	{"a declaration", "function f(uint256 x)", "function f(bytes calldata b, string memory s) external view",
		"function f(address payable to) returns (bool)"},
}

func (s *Suite) selectors() (tasks []Task) {
	for _, row := range spellings {
		for _, text := range row[1:] {
			d := mustDeclare(text)
			both := selectorTasks(d.Name, onTheWire(d.Args), row[0])
			if text != both[0].Preimage {
				both = both[:1]
				both[0].Text = text
			}
			tasks = append(tasks, both...)
		}
	}
	for _, name := range []string{"", "tuple", "uint", "length", "constructor"} {
		member := &model.Type{Kind: model.Tuple, Parts: s.atoms[:1], Names: []string{name}}
		args := &model.Type{Kind: model.Tuple, Parts: []*model.Type{member}, Names: []string{name}}
		tasks = append(tasks, selectorTasks("f", args, "an awkward parameter name")[1])
	}
	for _, row := range [][3]string{
		{"uint8", "enum L.Side", "L.Side"}, {"(uint8)", "struct L.Point", "L.Point"},
		{"(uint8)[]", "struct L.Point[]", "L.Point[]"}, {"address", "contract Token", "Token"},
		{"uint8[]", "uint8[] storage", "uint8[] storage"},
	} {
		args := s.mustParse("(" + row[0] + ")")
		function := selectorTasks("f", args, "a declared type")[1]
		function.Entry.Inputs[0].InternalType = row[1]
		library := function
		library.Op, library.Preimage, library.Subject = protocol.SelectorLibrary, "f("+row[2]+")", "a library"
		tasks = append(tasks, function, library)
	}
	for i := range tasks {
		tasks[i].Value = s.Universe.Least(tasks[i].Type)
	}
	return tasks
}

func mustDeclare(text string) model.Declaration {
	d, err := model.Solidity.ParseDeclaration(text)
	if err != nil {
		panic(err)
	}
	return d
}

// selectorTasks asks for a function's selector by its signature, and by its ABI JSON.
func selectorTasks(name string, args *model.Type, subject string) []Task {
	c, preimage := enum.Case{Type: args}, name+args.Signature()
	entry := &protocol.Entry{Type: "function", Name: name, Inputs: protocol.Parameters(args),
		Outputs: []protocol.Parameter{}, StateMutability: "nonpayable"}
	return []Task{
		{c, Operation{Op: protocol.Selector, Text: preimage, Preimage: preimage, Subject: subject}},
		{c, Operation{Op: protocol.SelectorABI, Entry: entry, Preimage: preimage, Subject: subject}},
	}
}

// packed has each atom alone and in an array, and a few lists.
func (s *Suite) packed(atoms []*model.Type, dear bool) (tasks []Task) {
	add := func(c enum.Case, subject string) {
		tasks = append(tasks, Task{c, Operation{Op: protocol.Packed, Subject: subject}})
	}
	alone := func(t *model.Type, v model.Value) enum.Case {
		list := &model.Type{Kind: model.Tuple, Parts: []*model.Type{t}}
		return enum.Case{Type: list, Value: model.Value{Items: []model.Value{v}}}
	}
	for _, atom := range atoms {
		values := s.Universe.Values(atom)
		if dear {
			values = values[len(values)-1:]
		}
		for _, v := range values {
			add(alone(atom, v), atom.Kind.String())
		}
		if atom.Bits() > 0 {
			list := &model.Type{Kind: model.Array, Parts: []*model.Type{atom}}
			add(alone(list, model.Value{Items: values}), "an array of "+atom.Kind.String())
		}
	}
	for _, c := range s.parseCases("(int32) = (-42)") {
		add(c, "int")
	}
	for _, c := range s.parseCases(`(uint8,string,uint16,bool) = (1,"a",3,true)
(string,bytes,string) = ("",0x00,"0x12")`) {
		add(c, "several operands")
	}
	for _, c := range s.parseCases("(uint16[2]) = ([1,2])\n(uint8[],bool) = ([],true)") {
		add(c, "an array of uint")
	}
	return tasks
}

// The flaws of a log.
const (
	topicMissing = "a topic missing"
	topicExtra   = "a topic too many"
)

const eventRows = `no parameters | E() | ()
data alone | E(uint8, string, uint8[]) | (7,"a",[11,22])
an indexed number | E(address indexed, uint256 indexed, uint256) | (0x00112233445566778899aabbccddeeff00112233,7,8)
an indexed number | E(bool indexed, uint8 indexed) | (false,0)
an indexed number | E(bytes, uint64 indexed, bool, bytes4 indexed) | (0x61,9007199254740993,true,0x01020304)
an indexed negative number | E(int8 indexed, int256 indexed) | (-1,-2)
an indexed byte string | E(string indexed, bytes indexed, bool) | ("é",0x6162,true)
an indexed byte string | E(string indexed, bytes indexed) | ("",0x)
an indexed byte string | E(string indexed) | ("0x12")
an indexed array | E(uint8[] indexed, bool) | ([11,22],true)
an indexed array | E(int8[2] indexed) | ([-1,2])
an indexed array | E(string[] indexed) | (["a","bc"])
an indexed tuple | E((uint8,bytes) indexed, uint8) | ((7,0x61),8)
an indexed tuple | E((uint8,bool) indexed) | ((7,true))
a tuple in the data | E((uint8,bytes), uint8 indexed) | ((7,0x61),8)
an anonymous event | E(uint8 indexed, bool) anonymous | (7,true)
an anonymous event | E(uint8 indexed, uint8 indexed, uint8 indexed, uint8 indexed) anonymous | (1,2,3,4)`

func (s *Suite) events() (tasks []Task) {
	for line := range strings.SplitSeq(eventRows, "\n") {
		cells := strings.Split(line, " | ")
		d := mustDeclare("event " + cells[1])
		d.Args = onTheWire(d.Args)
		both := eventTasks(d, s.mustParseValue(d.Args, cells[2]), cells[0])
		tasks = append(tasks, both...)
		for _, flaw := range []string{topicMissing, topicExtra} {
			if flawed := both[1]; cells[0] == "an indexed number" {
				flawed.Flaw, flawed.Subject = flaw, flaw
				tasks = append(tasks, flawed)
			}
		}
	}
	return tasks
}

// eventTasks writes an event's log, and reads it.
func eventTasks(d model.Declaration, v model.Value, subject string) []Task {
	entry := &protocol.Entry{Type: "event", Name: d.Name, Inputs: protocol.Parameters(d.Args), Anonymous: &d.Anonymous}
	for i := range entry.Inputs {
		entry.Inputs[i].Indexed = new(d.Indexed != nil && d.Indexed[i])
	}
	c := enum.Case{Type: d.Args, Value: v}
	return []Task{
		{c, Operation{Op: protocol.EncodeEvent, Entry: entry, Subject: subject}},
		{c, Operation{Op: protocol.DecodeEvent, Entry: entry, Subject: subject}},
	}
}
