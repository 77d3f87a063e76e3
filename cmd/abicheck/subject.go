package main

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/calldata"
	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/model"
)

// A subject is what a wire is of: --type, or else an entry that a signature or an ABI gives.
type subject struct {
	node *model.Node
	// entry has no Args for a --type.
	entry model.Declaration
}

// subjectFlags are all that can say what a wire is of.
type subjectFlags struct {
	*codecFlags
	abi, topics []string
	returns     bool
	known       *explain.Known
	contracts   []*abijson.Contract
}

func addTypeFlag(cmd *cobra.Command) {
	cmd.Flags().String("type", "", "a `type`, in place of a signature")
	cli.NoPaths(cmd, "type")
}

func addSubjectFlags(codec *codecFlags) *subjectFlags {
	f, cmd := &subjectFlags{codecFlags: codec}, codec.cmd
	addTypeFlag(cmd)
	f.addABIFlag()
	cmd.Flags().BoolVar(&f.returns, "returns", false, "the wire is the function's return data")
	cmd.MarkFlagsMutuallyExclusive("abi", "type")
	cmd.MarkFlagsMutuallyExclusive("returns", "type")
	return f
}

func (f *subjectFlags) addABIFlag() {
	f.cmd.Flags().StringArrayVar(&f.abi, "abi", nil,
		"`path` of an ABI, an artifact or a folder of them; repeatable. A name then stands for a signature")
}

func (f *subjectFlags) addTopicFlag() {
	f.cmd.Flags().StringSliceVar(&f.topics, "topic", nil, "a `topic` of the log; repeat it, from topic 0")
}

func (f *subjectFlags) hasType() bool { return f.cmd.Flags().Changed("type") }

// load returns the codec, and reads the ABIs.
func (f *subjectFlags) load() (*model.Codec, error) {
	otherwise := model.Solidity
	if f.hasType() {
		otherwise = model.Solcore
	}
	codec, err := f.codec(otherwise)
	if err != nil {
		return nil, err
	}
	set, err := abijson.Read(f.abi...)
	if err != nil {
		return nil, err
	}
	for _, problem := range set.Unread() {
		cli.Say("abicheck", "left out "+problem)
	}
	f.known, f.contracts = explain.NewKnown(codec, set.Declarations()), set.Contracts
	return codec, nil
}

// parse takes the subject from the flags or the first argument, and returns the arguments after it.
func (f *subjectFlags) parse(args []string) (s subject, rest []string, err error) {
	codec, err := f.load()
	if err != nil {
		return s, nil, err
	}
	if f.hasType() {
		s.node, err = compileType(codec, f.cmd.Flag("type").Value.String())
		return s, args, err
	}
	if len(args) == 0 {
		return s, nil, errors.New("give a signature, or --type")
	}
	s, err = f.named(codec, args[0])
	return s, args[1:], err
}

func compileType(codec *model.Codec, text string) (*model.Node, error) {
	t, err := codec.Dialect().ParseType(text)
	if err == nil {
		return codec.Compile(t)
	}
	if _, errInSolidity := model.Solidity.ParseType(text); errInSolidity == nil {
		err = fmt.Errorf("%w; give --dialect solidity", err)
	}
	return nil, fmt.Errorf("bad type: %w", err)
}

var entryName = regexp.MustCompile(`^\s*(?:[Ff]unction:?\s+|event\s+|error\s+)?([\w$]+)\s*(?:\(|$)`)

// named reads a signature. Beside an ABI, the ABI's entry of that name or signature is better: it has the
// names and the outputs, and explorers print a struct as just "tuple".
func (f *subjectFlags) named(codec *model.Codec, text string) (subject, error) {
	entry, err := codec.Dialect().ParseDeclaration(text)
	name := entryName.FindStringSubmatch(text)
	switch {
	case len(f.abi) > 0 && err != nil && name != nil:
		if entry, err = f.known.ByName(name[1]); err != nil {
			return subject{}, err
		}
	case err != nil:
		return subject{}, fmt.Errorf("bad signature: %w", err)
	case len(f.abi) > 0 && entry.Outputs == nil && entry.Indexed == nil:
		if listed, err := f.known.ByName(codec.Canonical(entry)); err == nil && entry.Name != "" {
			entry = listed
		}
	}
	return f.of(codec, entry)
}

func (f *subjectFlags) of(codec *model.Codec, entry model.Declaration) (s subject, err error) {
	if f.returns {
		if entry.Outputs == nil {
			return s, errors.New("--returns needs the outputs, as in 'f(uint256)(bool)' or 'f(uint256) returns (bool)'")
		}
		entry = model.Declaration{Signature: model.Signature{Args: entry.Outputs}}
	}
	if len(f.topics) > 0 && entry.Kind != model.EventEntry {
		return s, errors.New("a log, or --topic, goes with an event: " +
			"write 'event' before its name, and mark what is indexed")
	}
	s.entry = entry
	s.node, err = codec.CompileArgs(entry.Args)
	return s, err
}

// A message is a subject with its data.
type message struct {
	subject
	// data has the selector, if the subject does.
	data   []byte
	topics []model.Topic
	// picked is set if the data itself said what it is of.
	picked bool
}

// read takes the last argument as the data, of at most that many bytes of text.
func (f *subjectFlags) read(args []string, limit int) (m message, err error) {
	isDataAlone, hasSignature := len(args) == 1, len(args) == 2 && !f.hasType()
	if !isDataAlone && !hasSignature {
		return m, fmt.Errorf("give a signature or --type, and then the hex as one argument, "+
			"in quotes if it has spaces, or - for standard input; got %d arguments", len(args))
	}
	pasted, err := readHex(args[len(args)-1], limit)
	if err != nil {
		return m, err
	}
	if pasted.Topics != nil {
		if len(f.topics) > 0 || f.hasType() {
			return m, errors.New("the JSON is a log with its own topics, so it takes neither --topic nor --type")
		}
		f.topics = pasted.Topics
	}
	if m.topics, err = parseTopics(f.topics); err != nil {
		return m, err
	}
	m.picked = isDataAlone && !f.hasType()
	if m.picked {
		m.subject, err = f.pick(pasted, m.topics)
	} else {
		m.subject, _, err = f.parse(args)
	}
	if f.known == nil {
		return m, err
	}
	isKnown := func(s model.Selector) bool { return err == nil && string(s[:]) == string(m.selector()) }
	m.data = pasted.Bytes
	if err == nil && m.selector() == nil {
		m.data = pasted.Arguments()
	}
	err = cmp.Or(pasted.Doubt(isKnown), err)
	if err == nil && m.entry.Kind == model.ConstructorEntry {
		m.data, err = f.behindCode(m)
	}
	return m, err
}

// behindCode returns a constructor's arguments, from those alone or from a deployment's whole input.
func (f *subjectFlags) behindCode(m message) ([]byte, error) {
	n, err := calldata.CodeLength(m.data, m.node, f.contracts)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", cli.ErrRefused, err)
	}
	if n > 0 {
		cli.Say("abicheck", "the arguments follow "+markup.Count(n, "byte")+" of creation code")
	}
	return m.data[n:], nil
}

func (f *subjectFlags) pick(pasted calldata.Pasted, topics []model.Topic) (subject, error) {
	codec, err := f.load()
	if err != nil {
		return subject{}, err
	}
	entry, err := f.known.BySelector(pasted.Bytes)
	switch {
	case f.returns:
		return subject{}, errors.New("return data has no selector: name the function before it")
	case len(topics) > 0:
		entry, err = f.known.ByTopics(topics)
	case pasted.Signature != "" && (err != nil || len(f.abi) == 0):
		return f.named(codec, pasted.Signature)
	case err != nil && len(f.abi) == 0:
		return subject{}, errors.New("give a signature, --abi or --type")
	}
	if err != nil {
		return subject{}, err
	}
	return f.of(codec, entry)
}

// selector is empty for a type, an event, a constructor and a signature with no name.
func (s subject) selector() []byte {
	if !s.entry.HasSelector() {
		return nil
	}
	selector := s.node.Codec().SelectorOf(s.entry)
	return selector[:]
}

func readHex(arg string, limit int) (calldata.Pasted, error) {
	if arg != "-" {
		return calldata.Parse(arg)
	}
	text, err := cli.ReadUpTo(arg, limit)
	if err != nil {
		return calldata.Pasted{}, err
	}
	return calldata.Parse(string(text))
}

func parseTopics(texts []string) (topics []model.Topic, err error) {
	for i, text := range texts {
		pasted, err := calldata.Parse(strings.Trim(text, "[] "))
		if err != nil || len(pasted.Bytes) != model.WordBytes {
			return nil, fmt.Errorf("topic %d is not 32 bytes of hex: %.80q", i, text)
		}
		topics = append(topics, model.Topic(pasted.Bytes))
	}
	return topics, nil
}

func addOffsetsFlag(cmd *cobra.Command, scale *model.Scale) {
	cmd.Flags().TextVar(scale, "offsets", model.ByteOffsets, "`unit` of offsets: bytes or words")
	cli.Complete(cmd, "offsets", "bytes", "words")
}
