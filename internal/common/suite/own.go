package suite

import (
	"fmt"
	"math/rand/v2"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// Own is what a user asks to be tested on.
type Own struct {
	Types   []*model.Type
	Entries []model.Declaration
}

// IsEmpty reports whether the user gave nothing.
func (o Own) IsEmpty() bool { return len(o.Types)+len(o.Entries) == 0 }

// maxOwnNodes limits the least value of a user's type, which is sent many times.
const maxOwnNodes = 1 << 14

// own returns tasks on n values of each distinct type, and for each entry its selector or its logs.
func (s *Suite) own(own Own, seed uint64, n int) (tasks []Task, err error) {
	var subjects []Task
	for _, t := range own.Types {
		subjects = append(subjects, Task{Case: enum.Case{Type: t}})
	}
	for _, d := range own.Entries {
		subjects = append(subjects, s.subjectsOf(d)...)
	}
	rng, seen := rand.New(rand.NewPCG(seed, 0)), map[string]bool{}
	for _, subject := range subjects {
		key := fmt.Sprint(subject.Op, subject.Type, subject.Site())
		if seen[key] {
			continue
		}
		seen[key] = true
		if _, err := s.Codec.CompileArgs(&model.Type{Kind: model.Tuple, Parts: subject.Types()}); err != nil {
			return nil, err
		}
		subject.Value = s.Universe.Least(subject.Type)
		if subject.Value.Nodes() > maxOwnNodes {
			return nil, fmt.Errorf("%w: a value of %.100s has more than %d parts",
				model.ErrLimit, s.Codec.Dialect().Format(subject.Type), maxOwnNodes)
		}
		tasks = append(tasks, subject)
		for i := 1; i < n && subject.Preimage == ""; i++ {
			v := Distinct(subject.Type, s.Universe.RandomValue(rng, subject.Type))
			subject.Value = s.scatter(rng, subject.Type, v)
			tasks = append(tasks, subject)
		}
	}
	sortBySize(tasks)
	return tasks, nil
}

// subjectsOf returns an entry's tasks, without values. A target that takes no
// argument lists still gets each parameter alone.
func (s *Suite) subjectsOf(d model.Declaration) (subjects []Task) {
	for _, list := range []*model.Type{d.Args, d.Outputs} {
		if list == nil {
			continue
		}
		list = onTheWire(list)
		subjects = append(subjects, Task{enum.Case{Type: list}, Operation{Op: protocol.Arguments}})
		for _, t := range list.Parts {
			subjects = append(subjects, Task{Case: enum.Case{Type: t}})
		}
	}
	switch {
	case d.Kind == model.EventEntry:
		return append(subjects, ownEvent(d)...)
	case d.HasSelector() && d.LibraryTypes == nil:
		return append(subjects, s.ownFunction(d)...)
	}
	return subjects
}

// Each of a user's entries has a site of its own.
const ownSubject = "own"

func ownEvent(d model.Declaration) []Task {
	e := newEvent(d.Name, enum.Case{Type: onTheWire(d.Args)}, d.Indexed, d.Anonymous)
	e.class = e.entry.String()
	return e.logTasks(ownSubject)
}

func (s *Suite) ownFunction(d model.Declaration) []Task {
	tasks := s.selectorTasks(d.Name, onTheWire(d.Args), ownSubject)
	for i := range tasks {
		tasks[i].Class = tasks[i].Preimage
	}
	return tasks
}

// onTheWire returns t as the protocol has it, with no names, enums or decimals.
func onTheWire(t *model.Type) *model.Type {
	out := &model.Type{Kind: t.Kind, Size: t.Size}
	for _, part := range t.Parts {
		out.Parts = append(out.Parts, onTheWire(part))
	}
	return out
}
