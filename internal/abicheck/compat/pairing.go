package compat

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/abicheck/internal/common/abijson"
)

// A Version is what the files of one side hold.
type Version struct {
	Path string
	*abijson.Set
}

// A listing is a contract under one of its names. Contracts with one ABI are read as one, and may part later.
type listing struct {
	abijson.Origin
	contract *abijson.Contract
}

// ABIs holds a caller that has the old ABI to the new contracts. The options' codec is Solidity's.
func ABIs(ctx context.Context, o Options, before, after Version) *Report {
	r := newReport(o, before.Path, after.Path)
	r.isOfABIs = true
	for _, problem := range slices.Concat(before.Unread(), after.Unread()) {
		r.Undecided = append(r.Undecided, "not read: "+problem)
	}
	olds, news := byName(before.Contracts), byName(after.Contracts)
	if len(olds) == 1 && len(news) == 1 && before.Contracts[0].Name != after.Contracts[0].Name {
		oldName, newName := before.Contracts[0].Name, after.Contracts[0].Name
		r.Notes = append(r.Notes,
			fmt.Sprintf("Each side has one contract, so %s was paired with %s.", oldName, newName))
		news[oldName] = news[newName]
	}
	for _, name := range slices.Sorted(maps.Keys(olds)) {
		for _, old := range olds[name] {
			label := name
			if len(olds[name]) > 1 && old.Source != "" {
				label = old.Source + ":" + name
			}
			gone := Finding{Contract: label, Item: name, Part: WholeContract, Kind: Removed, Reader: New}
			switch partner := partnerOf(old, olds[name], news[name]); {
			case isEmpty(old.contract):
			case ctx.Err() != nil:
				r.undecided(gone, context.Cause(ctx))
			case partner != nil:
				u := upgrade{ctx: ctx, report: r, name: label, old: old.contract, new: partner}
				u.compare()
			case len(news[name]) > 0:
				r.undecided(gone, errors.New("several contracts have this name, and no source path pairs them; "+
					"compare the two files by themselves"))
			case hasUnreadFiles(after.Set):
				r.undecided(gone, errors.New("it is not in what could be read of the new version"))
			default:
				gone.Reason = "the new version has no contract of this name"
				r.Findings = append(r.Findings, gone)
			}
		}
	}
	if every(before.Contracts, isEmpty) {
		r.Undecided = append(r.Undecided, "the old version has no function, event or error, so nothing was compared")
	}
	r.settle()
	return r
}

// Stopped returns the report of a run that ended before both versions were read.
func Stopped(o Options, oldPath, newPath string, cause error) *Report {
	r := newReport(o, oldPath, newPath)
	r.Undecided = []string{"the files were not read: " + cause.Error()}
	r.settle()
	return r
}

func byName(contracts []*abijson.Contract) map[string][]listing {
	named := map[string][]listing{}
	for _, c := range contracts {
		for _, origin := range c.Origins {
			hasSource := func(o abijson.Origin) bool { return o.Name == origin.Name && o.Source != "" }
			if origin.Source != "" || !slices.ContainsFunc(c.Origins, hasSource) {
				named[origin.Name] = append(named[origin.Name], listing{origin, c})
			}
		}
	}
	return named
}

func isEmpty(c *abijson.Contract) bool {
	isCallable := func(item abijson.Item) bool { return item.Kind != "constructor" }
	return !slices.ContainsFunc(c.Items, isCallable) && c.Fallback == nil && c.Receive == nil
}

// partnerOf picks among the new contracts of one name: the only one, or else the only one from the same source.
func partnerOf(old listing, olds, news []listing) *abijson.Contract {
	if only := onlyContract(news); only != nil && onlyContract(olds) != nil {
		return only
	}
	return onlyContract(slices.DeleteFunc(slices.Clone(news), func(l listing) bool { return l.Source != old.Source }))
}

func onlyContract(listings []listing) *abijson.Contract {
	if len(listings) == 0 || !every(listings, func(l listing) bool { return l.contract == listings[0].contract }) {
		return nil
	}
	return listings[0].contract
}

func hasUnreadFiles(s *abijson.Set) bool {
	entries := 0
	for _, c := range s.Contracts {
		entries += len(c.Unread)
	}
	return len(s.Unread()) > entries
}
