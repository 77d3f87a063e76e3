package contracts

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

// A style is one way to make up arguments. No one style gets past every function's checks.
type style struct {
	// length is that of arrays. Byte strings are empty if it is 0.
	length int
	// Numbers start at first, and each is step more than the last.
	first, step uint64
	// asDeployer makes every address the deployer's. Otherwise they all differ.
	asDeployer bool
	// zeros, if set, is the length of byte strings, which are then all zeros. Those decode as almost any type.
	zeros int
}

var styles = []style{
	{length: 2, first: 11, step: 1, asDeployer: true},
	{length: 2, first: 11, step: 1},
	{length: 1, first: 1},
	{length: 1, first: 0, asDeployer: true},
	{length: 1, first: 0},
	{length: 1, first: 2 * evm.UsualBlock.Time, step: 1},
	{length: 1, first: 1000, step: 1, zeros: 12 * model.WordBytes},
	{length: 0, first: 1},
	{length: 0, first: 0, asDeployer: true},
}

// maxArgumentNodes limits a made-up value, each of whose words may be damaged in turn.
const maxArgumentNodes = 4096

var errTooLarge = errors.New("its arguments are too large to make up")

func compileArgs(args *model.Type) (*model.Node, error) {
	if nodesOf(args) > maxArgumentNodes {
		return nil, errTooLarge
	}
	return model.Solidity.Codec().CompileArgs(args)
}

// nodesOf is the size of the largest made-up value, or a little over the limit.
func nodesOf(t *model.Type) (nodes int) {
	for _, part := range t.Parts {
		nodes += nodesOf(part)
	}
	switch t.Kind {
	case model.Array:
		nodes *= styles[0].length
	case model.FixedArray:
		nodes *= min(t.Size, maxArgumentNodes+1)
	}
	return min(1+nodes, maxArgumentNodes+1)
}

func (s style) makeUp(t *model.Type) model.Value { return s.makeUpFrom(t, 0) }

// makeUpFrom goes on as if so many atoms had been made before.
func (s style) makeUpFrom(t *model.Type, count uint64) model.Value {
	next := func(atom *model.Type) model.Value {
		count++
		return s.atom(atom, count)
	}
	return values.Recipe{Length: s.length, Atom: next}.Make(t)
}

func (s style) atom(t *model.Type, count uint64) (v model.Value) {
	number := s.first + s.step*count
	switch {
	case t.Kind == model.Address && s.asDeployer:
		v.Word.SetBytes(deployer[:])
	case t.Kind == model.Address || t.Kind == model.Function:
		v.Word = model.Word{count, 0, 0x57ab0000}
	case t.Bits() == 0 && s.zeros > 0:
		v.Bytes = make([]byte, s.zeros)
	case t.Bits() == 0 && s.length > 0:
		// More than a selector and a word, and no whole number of words, so that there is padding.
		for i := range uint64(5 + 32*(s.length-1)) {
			v.Bytes = append(v.Bytes, letter(count+i))
		}
	case t.Bits() == 0:
	case t.Bits() <= 8: // it may be an enum
		v.Word.SetUint64(min(s.first, 1))
		if t.Enumerated && len(t.Names) == 1 {
			v.Word.Clear()
		}
	default:
		v.Word.SetUint64(min(number, 1<<min(t.Bits()-1, 63)-1))
	}
	return v
}

func letter(i uint64) byte { return byte('a' + i%26) }

func hasEmptyPart(t *model.Type, v *model.Value) bool {
	for i := range v.Items {
		if hasEmptyPart(t.Item(v, i), &v.Items[i]) {
			return true
		}
	}
	return isSequence(t) && len(v.Items)+len(v.Bytes) == 0
}

func isSequence(t *model.Type) bool {
	return t.Kind == model.Array || t.Kind == model.Bytes || t.Kind == model.String
}

func isDynamic(t *model.Type) bool { return isSequence(t) || slices.ContainsFunc(t.Parts, isDynamic) }

// walk visits a value and all its parts, with paths such as orders[1].data. A member with no name has its number.
func walk(t *model.Type, v *model.Value, path string, visit func(t *model.Type, v *model.Value, path string)) {
	visit(t, v, path)
	for i := range v.Items {
		step := "." + strconv.Itoa(i)
		switch {
		case t.Kind.IsList():
			step = "[" + strconv.Itoa(i) + "]"
		case i < len(t.Names) && t.Names[i] != "":
			step = "." + t.Names[i]
		}
		walk(t.Item(v, i), &v.Items[i], strings.TrimPrefix(path+step, "."), visit)
	}
}
