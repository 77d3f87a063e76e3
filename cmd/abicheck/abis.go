package main

import (
	"context"
	"errors"
	"strings"

	"example.com/abicheck/internal/common/abijson"
)

var errSolidityOnly = errors.New("ABI JSON has Solidity's types; --dialect goes with --type")

// readABIs fails if nothing at all could be read. It gives up when ctx ends, though a read may still be blocked.
func readABIs(ctx context.Context, paths ...string) (*abijson.Set, error) {
	var set *abijson.Set
	done := make(chan error, 1)
	go func() {
		var err error
		set, err = abijson.Read(paths...)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	case err := <-done:
		if err != nil {
			return nil, err
		}
	}
	if unread := set.Unread(); len(unread) > 0 && len(set.Declarations()) == 0 {
		return nil, errors.New(strings.Join(unread, "\n"))
	}
	return set, nil
}
