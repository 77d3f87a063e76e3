package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// decoded is a result, for JSON.
type decoded struct {
	Schema  int          `json:"schema"`
	Subject string       `json:"subject"`
	Policy  model.Policy `json:"policy"`
	// Value is in the notation, and JSON is as abidiff's protocol has it.
	Value    string            `json:"value"`
	JSON     json.RawMessage   `json:"json"`
	Names    []string          `json:"names,omitempty"`
	Readings []explain.Reading `json:"readings,omitempty"`
	Notes    []string          `json:"notes,omitempty"`
}

func decodeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "decode [SIGNATURE | --abi PATH | --type T] HEX",
		Short: "Print the value of a call, a log, return data or revert data, or why the policy refuses it",
		Example: `  abicheck encode '(bool,string)' true hi | abicheck decode '(bool,string)' -
  abicheck encode '(uint256)' 7 | abicheck decode --returns 'balanceOf(address)(uint256)' -
  abicheck encode 'Panic(uint256)' 0x11 | abicheck decode -
  abicheck encode --type word 2 | abicheck decode --type bool --allow bool -`,
	}
	var (
		decoder model.Decoder
		policy  *model.Policy
		allow   []string
	)
	flags, out := addSubjectFlags(addCodecFlags(cmd)), addOutputFlags(cmd, "text", "json")
	flags.addTopicFlag()
	addOffsetsFlag(cmd, &decoder.Scale)
	cli.Policy(cmd, &policy, "`name` of the leniencies to allow (default: the dialect's own)")
	cmd.Flags().StringSliceVar(&allow, "allow", nil,
		"also allow a `leniency`: sum-tag, enum-tag, bool, dirty-value, padding, trailing, truncated or offset")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		m, err := flags.read(args, cli.MaxInput)
		if err != nil {
			return err
		}
		decoder.Policy = *cmp.Or(policy, new(m.node.Codec().Dialect().Policy()))
		for _, name := range allow {
			var l model.Leniency
			if err := l.UnmarshalText([]byte(name)); err != nil {
				return err
			}
			decoder.Policy = decoder.Policy.Allow(l)
		}
		result, err := m.decode(&decoder)
		if err != nil {
			return err
		}
		if out.format == "json" {
			return writeJSON(out, result)
		}
		result.sayTheRest(m.picked)
		return cli.Write(out.path, []byte(result.Value+"\n"))
	}
	return cmd
}

// sayTheRest uses standard error, since scripts take standard output for the value alone.
func (d *decoded) sayTheRest(picked bool) {
	if picked {
		cli.Say("abicheck", d.Subject)
	}
	for _, note := range d.Notes {
		cli.Say("abicheck", note)
	}
	for _, reading := range d.Readings {
		cli.Say("abicheck", "decoders disagree on this wire; under "+markup.Clip(reading.String(), 1000))
	}
}

func (m message) decode(decoder *model.Decoder) (*decoded, error) {
	codec, t := m.node.Codec(), m.node.Type()
	result := &decoded{Schema: 1, Subject: codec.Dialect().Format(t), Policy: decoder.Policy, Names: t.Names}
	if m.entry.Name != "" {
		result.Subject = string(m.entry.Kind) + " " + codec.Canonical(m.entry)
	}
	var (
		v   *model.Value
		err error
	)
	if m.entry.Kind == model.EventEntry {
		t, v, err = m.decodeLog(decoder.Policy, result)
	} else {
		v, err = m.decodeWire(decoder, result)
	}
	if err != nil {
		return nil, err
	}
	result.Value, result.JSON = model.FormatValue(t, v), protocol.MarshalValue(t, v)
	if meaning := explain.Meaning(m.entry, v); meaning != "" {
		result.Notes = append(result.Notes, meaning)
	}
	return result, nil
}

func (m message) decodeLog(policy model.Policy, result *decoded) (*model.Type, *model.Value, error) {
	event, err := m.node.Codec().Event(m.entry)
	if err != nil {
		return nil, nil, err
	}
	v, err := event.Decode(model.Log{Topics: m.topics, Data: m.data}, policy)
	result.Notes = slices.Concat(explain.HashNotes(event), trailing(model.Decoder{Policy: policy}, event.Data, m.data))
	return event.Logged, v, err
}

// trailing warns of bytes after the encoding, which most policies let through. They often mean a wrong signature.
func trailing(decoder model.Decoder, n *model.Node, wire []byte) (notes []string) {
	decoder.Policy &^= model.Strict.Allow(model.Trailing)
	_, err := decoder.Decode(n, wire)
	refusal, isRefused := errors.AsType[*model.Refusal](err)
	if !isRefused || refusal.Leniency != model.Trailing {
		return nil
	}
	return []string{fmt.Sprintf("warning: the value ends at byte 0x%x, and leaves %s unread",
		refusal.Address, markup.Count(len(wire)-refusal.Address, "trailing byte"))}
}

func (m message) decodeWire(decoder *model.Decoder, result *decoded) (*model.Value, error) {
	wire, hasSelector := bytes.CutPrefix(m.data, m.selector())
	if !hasSelector {
		return nil, fmt.Errorf("%w: the data opens with %s, and the signature's selector is %s",
			cli.ErrRefused, suite.Hex(wire[:min(len(wire), len(model.Selector{}))]), suite.Hex(m.selector()))
	}
	copy(decoder.Selector[:], m.selector())
	result.Notes = trailing(*decoder, m.node, wire)
	v, err := decoder.Decode(m.node, wire)
	// Only a wire with a word of 2^255 or more can be read in two ways, and running every policy costs time.
	mayWrap := decoder.Scale == model.ByteOffsets && len(wire) <= explain.MaxWire &&
		slices.ContainsFunc(wire, func(b byte) bool { return b >= 0x80 })
	if mayWrap {
		result.Readings = explain.Judge(m.node, decoder.Selector, wire).Readings
	}
	if _, refused := errors.AsType[*model.Refusal](err); !refused {
		return v, err
	}
	err = fmt.Errorf("%w, under the policy %s", err, explain.Named(decoder.Policy))
	if decoder.RefusedOnRead() {
		err = fmt.Errorf("%w; solc reverts only if the function reads that part", err)
	}
	for _, reading := range result.Readings {
		err = fmt.Errorf("%w\nother decoders disagree on this wire; under %s", err, markup.Clip(reading.String(), 1000))
	}
	return nil, err
}
