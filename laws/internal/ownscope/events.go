package ownscope

import (
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

var (
	eventLaws = &Group{[]*claim.Law{logRoundTrip, topicCollision}, func(s *search) {
		checkLogs(s)
		collideTopics(s)
	}}

	logRoundTrip = &claim.Law{Name: "log_round_trip", Title: "Round trip of logs", Languages: claim.SolidityOnly,
		Statement:  "A log decodes to the values that made it, and is refused with a topic more or less.",
		Hypotheses: []string{"no indexed value is hashed"}, RestsOn: []string{"decode_encode_bytes"}}
	topicCollision = &claim.Law{Name: "topic_collision", Title: "Indexed values can share a topic",
		Statement: "An indexed value is hashed without its lengths, so two values of one type can have one topic.",
		Witness:   true, Languages: claim.SolidityOnly}
)

func checkLogs(s *search) {
	f := s.of(logRoundTrip)
	f.Scope = "events of up to 3 parameters from int24, bytes4, bytes and uint256[], named and anonymous, " +
		"with each choice of atoms indexed; atoms at the ends of their ranges"
	u := must(enum.New(s.codec, enum.Bounds{}))
	types := []*model.Type{{Kind: model.Int, Size: 24}, {Kind: model.FixedBytes, Size: 4}, {Kind: model.Bytes},
		{Kind: model.Array, Parts: []*model.Type{wordType}}}
	valuesOf := func(t *model.Type) []model.Value {
		if t.Kind == model.Array {
			return []model.Value{{}, {Items: u.Values(wordType)}}
		}
		return u.Values(t)[1:]
	}
	for _, args := range argumentLists(types, 3) {
		values := argumentValues(args, valuesOf)
		// The lowest bit of a choice makes the event anonymous, and each other bit indexes a parameter.
		for choice := range 2 << len(args.Parts) {
			d := model.Declaration{Kind: model.EventEntry, Signature: model.Signature{Name: "E", Args: args},
				Anonymous: choice&1 == 1}
			hashesOne := false
			for i, t := range args.Parts {
				d.Indexed = append(d.Indexed, choice>>(i+1)&1 == 1)
				hashesOne = hashesOne || d.Indexed[i] && t.Bits() == 0
			}
			if !hashesOne {
				checkEvent(f, must(s.codec.Event(d)), d, values)
			}
		}
	}
}

func checkEvent(f *Finding, event *model.Event, d model.Declaration, values []model.Value) {
	for i := range values {
		f.Cases++
		if problem := checkLog(event, &values[i]); problem != nil {
			f.failEncoding(event.Args, &values[i], model.ByteOffsets, func() string {
				return fmt.Sprintf("With indexed = %v and anonymous = %t, %v.", d.Indexed, d.Anonymous, problem)
			})
		}
	}
}

func checkLog(event *model.Event, v *model.Value) (err error) {
	defer guarded.Catch(&err)
	log, err := event.Encode(v)
	if err != nil {
		return err
	}
	if got, err := event.Decode(log, model.Strict); err != nil || !got.Equal(v) {
		return errors.New("the log decodes to " + guarded.Outcome(event.Logged, got, err))
	}
	for _, topics := range [][]model.Topic{append(slices.Clone(log.Topics), model.Topic{}),
		log.Topics[:max(len(log.Topics)-1, 0)]} {
		_, err := event.Decode(model.Log{Topics: topics, Data: log.Data}, model.Lenient)
		if len(topics) != len(log.Topics) && !errors.Is(err, model.ErrWrongEvent) {
			return fmt.Errorf("a log with %d topics is not refused", len(topics))
		}
	}
	return nil
}

func collideTopics(s *search) {
	f := s.of(topicCollision)
	f.Scope = "every case to depth 2 over bool and bytes, with lists of up to 2 elements"
	var (
		smallest *enum.Case
		witness  *exhibit.Exhibit
		seen     map[string]model.Value
	)
	b := enum.Bounds{Depth: 2, MaxLen: 2, OnlyAtoms: true,
		Atoms: []*model.Type{{Kind: model.Bool}, {Kind: model.Bytes}}}
	for cur := range s.cases(s.codec, b) {
		if cur.NewType {
			seen = map[string]model.Value{}
		}
		f.Cases++
		preimage, err := cur.Node.InPlace(cur.Value)
		first, collides := seen[string(preimage)]
		switch {
		case err != nil:
		case !collides:
			seen[string(preimage)] = cur.Value.Clone()
		case keepSmallest(&smallest, cur.Node, cur.Value):
			witness = topicWitness(cur.Node, cur.Value, &first)
		}
	}
	f.want("one-topic", witness)
}

func topicWitness(n *model.Node, a, b *model.Value) *exhibit.Exhibit {
	x, errA := n.Topic(a)
	y, errB := n.Topic(b)
	if errA != nil || errB != nil || x != y || a.Equal(b) {
		return nil
	}
	topic := []exhibit.WireWord{exhibit.Raw(x[:], model.RoleData.String())}
	e, twin := exhibit.WithWire(n, a, topic, model.ByteOffsets), exhibit.WithWire(n, b, topic, model.ByteOffsets)
	e.Kind, e.Twin = exhibit.OneTopic, &twin.Sample
	e.Why = "No length is hashed, so " + e.Value + " and " + twin.Value + " have one topic."
	return &e
}

func rerunTopics(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	n, a, errA := exhibit.ParseCase(rules, e.WordBits, e.Type, e.Value)
	_, b, errB := exhibit.ParseCase(rules, e.WordBits, e.Type, e.Twin.Value)
	if err := errors.Join(errA, errB); err != nil {
		return nil, err
	}
	return topicWitness(n, &a, &b), nil
}
