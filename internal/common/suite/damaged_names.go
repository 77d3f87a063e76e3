package suite

import (
	"strconv"
	"strings"

	"example.com/abicheck/model"
)

// A Damage names what one missing check would let through. Known lists store these names, and those of the
// changes and places below, so none of them may change. The words beside them are only for people.
type Damage string

// The damages. A narrow atom with a bit outside its value has one for its kind, such as "dirty-uint".
const (
	DamageShortWire      Damage = "short-wire"
	DamageTrailing       Damage = "trailing"
	DamageHugeOffset     Damage = "huge-offset"
	DamageHugeLength     Damage = "huge-length"
	DamageMisplacedBlock Damage = "misplaced-block"
	DamageDirtyPadding   Damage = "dirty-padding"
	DamageMissingPadding Damage = "missing-padding"
	DamageEnumTag        Damage = "enum-tag"
	DamageSumTag         Damage = "sum-tag"
	DamageBool           Damage = "bool"
	DamageNotUTF8        Damage = "not-utf8"
	DamageEmptyLength    Damage = "empty-length"
	DamageEmptyElements  Damage = "empty-elements"
	DamageSharedBlocks   Damage = "shared-blocks"
)

var damageWords = map[Damage]string{
	DamageTrailing: "trailing bytes", DamageEnumTag: "unknown tag", DamageSumTag: "tag 2",
	DamageNotUTF8:     notUTF8.words,
	DamageEmptyLength: "a length with no data", DamageEmptyElements: "many zero-size elements",
	DamageSharedBlocks: "offsets that share blocks",
}

func (d Damage) words() string {
	if words, hasOwn := damageWords[d]; hasOwn {
		return words
	}
	return strings.ReplaceAll(string(d), "-", " ")
}

// A change is one way to alter an encoding.
type change struct {
	name, words string
	damage      Damage
}

var (
	trailingWord   = change{"trailing-word", "trailing word", DamageTrailing}
	trailingByte   = change{"trailing-byte", "trailing byte", DamageTrailing}
	missingPadding = change{"missing-padding", "missing padding", DamageMissingPadding}
	lastByteCut    = change{"byte-cut", "last byte cut", DamageShortWire}
	lastWordCut    = change{"word-cut", "last word cut", DamageShortWire}
	emptyWire      = change{"empty", "empty", DamageShortWire}

	offsetPlus32   = change{"offset+2^32", "offset + 2^32", DamageHugeOffset}
	offsetPlus64   = change{"offset+2^64", "offset + 2^64", DamageHugeOffset}
	offsetPlus255  = change{"offset+2^255", "offset + 2^255", DamageHugeOffset}
	offsetMinus32  = change{"offset=-32", "offset 2^256-32", DamageHugeOffset}
	offsetWraps    = change{"offset-wraps", "offset near 2^256 that wraps back", DamageHugeOffset}
	offsetToEnd    = change{"offset-to-end", "offset to the end", DamageShortWire}
	offsetZero     = change{"offset=0", "offset 0", DamageMisplacedBlock}
	blockMoved     = change{"block-moved", "block moved to the end", DamageMisplacedBlock}
	blockUnaligned = change{"block-unaligned", "block moved to an unaligned place", DamageMisplacedBlock}
	blockShared    = change{"block-shared", "two offsets to one block", DamageMisplacedBlock}

	lengthPastEnd = change{"length-past-end", "length past the end", DamageShortWire}
	lengthPlus64  = change{"length+2^64", "length + 2^64", DamageHugeLength}
	lengthPlus255 = change{"length+2^255", "length + 2^255", DamageHugeLength}
	lengthMinus32 = change{"length=-32", "length 2^256-32", DamageHugeLength}
	lengthMinus1  = change{"length=-1", "length 2^256-1", DamageHugeLength}

	blocksSwapped = change{"blocks-swapped", "two blocks in the other order", DamageMisplacedBlock}
	blocksBehind  = change{"blocks-behind-gap", "every block moved behind other words", DamageMisplacedBlock}

	dirtyPadding = change{"dirty-padding", "dirty padding", DamageDirtyPadding}
	unknownTag   = change{"unknown-tag", "unknown tag", DamageEnumTag}
	tagTwo       = change{"tag=2", "tag 2", DamageSumTag}
	boolTwo      = change{"bool=2", "bool 2", DamageBool}
	boolTopBit   = change{"bool=2^255+1", "bool 2^255+1", DamageBool}
	notUTF8      = change{"not-utf8", "text that is not UTF-8", DamageNotUTF8}
)

const dirtyPrefix = "dirty-"

// IsDirtyAtom reports whether the damage is that of a narrow atom with a bit outside its value.
func (d Damage) IsDirtyAtom() bool {
	return d != DamageDirtyPadding && strings.HasPrefix(string(d), dirtyPrefix)
}

func dirtyAtom(t *model.Type) Damage {
	return Damage(dirtyPrefix + strings.TrimRight(t.Signature(), "0123456789"))
}

func bitOutside(t *model.Type) change {
	return change{"bit-outside", "a bit outside the value", dirtyAtom(t)}
}

func notExtended(t *model.Type) change {
	return change{"not-extended", "not sign-extended", dirtyAtom(t)}
}

func claimedLength(n int, damage Damage) change {
	return change{"length=" + strconv.Itoa(n), "a length of " + strconv.Itoa(n) + " with nothing after it", damage}
}

func sharedOffsets(n int) change {
	words := strconv.Itoa(n) + " offsets a level, all to one block"
	return change{"shared=" + strconv.Itoa(n), words, DamageSharedBlocks}
}

// A place is the sort of node that is changed, or a part of the wire.
type place struct {
	name, words string
	// holder is the sort of the node whose block has a changed offset, if that is not the outermost.
	holder string
}

var (
	wholeWire = place{name: "wire", words: "the wire"}
	theHead   = place{name: "head", words: "the head"}
	theTail   = place{name: "tail", words: "the tail"}
)

// at returns the name of the change in a place.
func (c change) at(in place) string {
	if in.holder == "" {
		return c.name + "@" + in.name
	}
	return c.name + "@" + in.name + "@" + in.holder
}

func newDamagedWire(c change, in place, at int, wire []byte) DamagedWire {
	return DamagedWire{Name: c.at(in), Damage: c.damage, Place: in.name, Wraps: c == offsetWraps,
		Form: c.words, Where: in.words, Family: c.damage.words(), Wire: wire, Address: at}
}
