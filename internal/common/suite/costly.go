package suite

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// MaxValuesPerWord is the most that a decoder may build for each word of its wire.
const MaxValuesPerWord = 2000

// costly returns wires that ask a decoder for far more than they hold, the cheaper ones first.
func (s *Suite) costly() (tasks []Task) {
	add := func(typeText string, changeOf func(int) change, wire func(int) []byte, sizes ...int) {
		t := s.mustParse(typeText)
		task := Task{enum.Case{Type: t, Value: s.Universe.Least(t)}, Operation{Op: protocol.Resource}}
		for _, size := range sizes {
			task.Damaged = append(task.Damaged,
				newDamagedWire(changeOf(size), place{name: typeText, words: typeText}, 0, wire(size)))
		}
		tasks = append(tasks, task)
	}
	noData := func(n int) change { return claimedLength(n, DamageEmptyLength) }
	length := func(n int) []byte { return slices.Concat(word(signed(model.WordBytes)), word(signed(n))) }
	for _, text := range []string{"address[]", "bytes", "string", "bytes[]", "uint8[2][]"} {
		add(text, noData, length, 1<<16, 1<<24, 1<<31-1, 1<<32-1, 1<<32, 1<<40, 1<<53)
	}
	zeroSize := func(n int) change { return claimedLength(n, DamageEmptyElements) }
	for _, text := range []string{"uint256[0][]", "()[]"} {
		add(text, zeroSize, length, 1<<10, 1<<32-1)
	}
	add("uint8[][][]", sharedOffsets, sharedBlocks, 4, 12, 40, 90)
	return tasks
}

// sharedBlocks returns a wire of 3n+4 words that holds n^3 numbers.
func sharedBlocks(n int) []byte {
	offsets := slices.Concat(word(signed(n)), slices.Repeat(word(signed(n*model.WordBytes)), n))
	numbers := slices.Concat(word(signed(n)), slices.Repeat(word(signed(1)), n))
	return slices.Concat(word(signed(model.WordBytes)), offsets, offsets, numbers)
}
