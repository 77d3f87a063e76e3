package ownscope

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"

	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// This file keeps the witnesses of the claim section: for each leniency, two wires with one value.

type candidate struct {
	nodes int
	node  *model.Node
	wire  []byte
}

func (s *wireSearch) wantWitnesses() {
	for _, l := range model.Leniencies() {
		isAboutChoices := l == model.SumTag || l == model.EnumTag
		if s.solidity() && isAboutChoices {
			continue
		}
		var e *exhibit.Exhibit
		if c := s.witnesses[l]; c != nil {
			e = wiresWitness(c.node, c.wire, l)
		}
		s.section.want("lenient-"+l.String(), e)
	}
}

// consider keeps the smallest wire that needs this leniency and no other.
func (s *wireSearch) consider(n *model.Node, wire []byte, l model.Leniency) {
	nodes := n.Type().Nodes()
	if best := s.witnesses[l]; best != nil {
		order := cmp.Or(nodes-best.nodes, len(wire)-len(best.wire))
		if order > 0 || order == 0 && bytes.Compare(wire, best.wire) >= 0 {
			return
		}
	}
	s.tried.Policy = model.Strict.Allow(l)
	if _, err := guarded.Decode(&s.tried, n, wire); err == nil {
		s.witnesses[l] = &candidate{nodes, n, bytes.Clone(wire)}
	}
}

func wiresWitness(n *model.Node, wire []byte, l model.Leniency) *exhibit.Exhibit {
	decoder := model.Decoder{Policy: model.Strict.Allow(l), Trace: &model.Trace{}}
	v, err := guarded.Decode(&decoder, n, wire)
	if err != nil || len(decoder.Trace.Uses) == 0 {
		return nil
	}
	canonical, err := guarded.Encode(&model.Encoder{}, n, v)
	if err != nil || bytes.Equal(canonical, wire) {
		return nil
	}
	e, twin := exhibit.OfWire(n, v, wire, &decoder), exhibit.Of(n, v, model.ByteOffsets)
	e.Kind, e.Leniency, e.Twin = exhibit.TwoWires, &l, &twin.Sample
	e.Why = fmt.Sprintf("The wire has %s at word %d. It still decodes to %s, which encodes to another wire.",
		l.Meaning(), decoder.Trace.Uses[0].Address/model.WordBytes, e.Value)
	return &e
}

func rerunWires(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	n, err := exhibit.ParseType(rules, e.WordBits, e.Type)
	if err != nil || e.Leniency == nil {
		return nil, errors.Join(err, errors.New("it needs a type and a leniency"))
	}
	wire, err := exhibit.Bytes(e.Wire)
	if err != nil {
		return nil, err
	}
	return wiresWitness(n, wire, *e.Leniency), nil
}
