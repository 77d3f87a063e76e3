package contracts

import (
	"slices"

	"example.com/abicheck/internal/abidiff/evm"
)

// These bound the calls that are put before others, in one round.
const (
	maxWritersEach = 3
	maxReadersEach = 2
	maxSetups      = 24
)

// newWriters returns some samples that changed storage with nothing made up, and that no round has used yet.
func (t *trial) newWriters() (writers []*sample) {
	for _, s := range t.samples {
		if len(s.written) > 0 && s.succeeds && !s.isUsedAsSetup && len(writers) < maxWritersEach {
			s.isUsedAsSetup, s.call = true, t.message(s.attempt, s.wire)
			writers = append(writers, s)
		}
	}
	return writers
}

// followWriters tries samples again after the calls that write what they read. It reports whether any got somewhere.
func (t *trial) followWriters(writers []*sample) (isAnyKept bool) {
	if t.isComplete() || t.isTooMuchWork {
		return false
	}
	readers := slices.Clone(t.samples)
	slices.SortStableFunc(readers, func(a, b *sample) int { return b.reach - a.reach })
	setups := 0
	for _, writer := range writers {
		followers := 0
		for _, reader := range readers {
			if followers == maxReadersEach || setups == maxSetups || t.ctx.Err() != nil {
				break
			}
			if !reader.readsFrom(writer) {
				continue
			}
			followers++
			setups++
			_, isKept := t.consider(reader.after(t.extend(reader.before, writer)), reader)
			isAnyKept = isAnyKept || isKept
		}
	}
	return isAnyKept
}

func (s *sample) readsFrom(writer *sample) bool {
	return slices.ContainsFunc(writer.written, func(slot evm.Slot) bool {
		_, isLoaded := slices.BinarySearchFunc(s.loaded, slot, evm.Slot.Compare)
		return isLoaded
	})
}

// extend makes a writer's call after a history, or after the writer's own if that one is empty.
func (t *trial) extend(h *history, writer *sample) *history {
	if h.length == 0 {
		h = writer.before
	}
	outcome := t.world.Call(writer.after(h).scene, writer.call, evm.Effects)
	if !outcome.OK {
		return h
	}
	return h.then(writer.call, outcome)
}
