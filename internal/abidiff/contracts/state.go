package contracts

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/common/math"
	"github.com/ethereum/go-ethereum/core/types"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A State is a user's accounts, and the block that they are at.
type State struct {
	accounts *evm.State
	// withCode has the addresses of the contracts, in order.
	withCode []common.Address
	block    evm.Block
}

// A stateFile is a genesis file or anvil's dump.
type stateFile struct {
	Alloc, Accounts json.RawMessage
	Config          struct{ ChainID math.HexOrDecimal64 }
	blockFields
	Block *blockFields
}

type blockFields struct{ Number, Timestamp math.HexOrDecimal64 }

type accountFields struct {
	Balance math.HexOrDecimal256
	Nonce   math.HexOrDecimal64
	Code    protocol.Bytes
	Storage map[string]string
}

// anvilChainID is anvil's unless it is told another. Its dump does not say.
const anvilChainID = 31337

// ParseState reads a genesis file, just the accounts that it has under "alloc", or a dump of anvil's.
func ParseState(data []byte) (*State, error) {
	data, err := unpackDump(data)
	if err != nil {
		return nil, fmt.Errorf("it opens as an answer to anvil_dumpState does, and is none: %w", err)
	}
	var file stateFile
	var accounts map[common.UnprefixedAddress]accountFields
	err = json.Unmarshal(data, &file)
	switch {
	case file.Alloc != nil:
		data = file.Alloc
	case file.Accounts != nil:
		data = file.Accounts
	}
	if err == nil {
		err = json.Unmarshal(data, &accounts)
	}
	if err != nil {
		return nil, fmt.Errorf("it is no state in go-ethereum's genesis format, and no dump of anvil's: %w", err)
	}
	if len(accounts) == 0 {
		return nil, errors.New("it has no account")
	}
	s, alloc := &State{block: file.block()}, types.GenesisAlloc{}
	for key, fields := range accounts {
		at := common.Address(key)
		if alloc[at], err = fields.account(); err != nil {
			return nil, fmt.Errorf("the storage of %s: %w", at, err)
		}
		if len(fields.Code) > 0 {
			s.withCode = append(s.withCode, at)
		}
	}
	slices.SortFunc(s.withCode, common.Address.Cmp)
	s.accounts, err = evm.NewState(alloc)
	return s, err
}

// packedDump matches the start of gzip in hex, alone or in a node's answer.
var packedDump = regexp.MustCompile(`^\s*(?:\{[^{}]{0,100}"result"\s*:\s*)?"?0x1f8b`)

// unpackDump returns the JSON in an answer to anvil_dumpState, and any other text as it is.
func unpackDump(data []byte) ([]byte, error) {
	start := packedDump.FindIndex(data)
	if start == nil {
		return data, nil
	}
	digits, _, _ := bytes.Cut(data[start[1]-len("1f8b"):], []byte(`"`))
	unpacked, err := gzip.NewReader(hex.NewDecoder(bytes.NewReader(bytes.TrimSpace(digits))))
	if err != nil {
		return nil, err
	}
	data, err = io.ReadAll(io.LimitReader(unpacked, cli.MaxInput+1))
	if len(data) > cli.MaxInput {
		return nil, fmt.Errorf("it unpacks to more than %d MiB", cli.MaxInput>>20)
	}
	return data, err
}

// block takes a zero for a field that was not filled in, as a genesis file's time seldom is.
func (f *stateFile) block() evm.Block {
	fields, usual := f.blockFields, evm.UsualBlock
	if f.Block != nil {
		fields, usual.ChainID = *f.Block, anvilChainID
	}
	return evm.Block{ChainID: cmp.Or(uint64(f.Config.ChainID), usual.ChainID),
		Number: cmp.Or(uint64(fields.Number), usual.Number), Time: cmp.Or(uint64(fields.Timestamp), usual.Time)}
}

func (f accountFields) account() (types.Account, error) {
	a := types.Account{Balance: (*big.Int)(&f.Balance), Nonce: uint64(f.Nonce), Code: f.Code,
		Storage: map[common.Hash]common.Hash{}}
	for _, key := range slices.Sorted(maps.Keys(f.Storage)) {
		slot, errSlot := parseWord(key)
		value, errValue := parseWord(f.Storage[key])
		if err := cmp.Or(errSlot, errValue); err != nil {
			return a, err
		}
		a.Storage[slot] = value
	}
	return a, nil
}

// parseWord reads hex that may lack its leading zeros.
func parseWord(text string) (common.Hash, error) {
	n, isHex := math.ParseBig256("0x0" + strings.TrimPrefix(strings.ToLower(text), "0x"))
	if !isHex {
		return common.Hash{}, fmt.Errorf("%.80q is no word in hex", text)
	}
	return common.BigToHash(n), nil
}

// findInState returns the address that the user gave, or the first account that has the code.
func (p *project) findInState(runtime abijson.Code) (common.Address, bool) {
	if p.Address != nil {
		return *p.Address, true
	}
	code, err := runtime.Bytes(func(string) (unknown [20]byte) { return unknown })
	if p.State == nil || err != nil || len(code) == 0 {
		return common.Address{}, false
	}
	for _, at := range p.State.withCode {
		if isDeployedFrom(p.State.accounts.Code(at), code) {
			return at, true
		}
	}
	return common.Address{}, false
}

// isDeployedFrom allows for what a deployment fills in: solc's immutables and libraries, which are pushed zeros in
// an artifact, and Vyper's immutables, which follow the code. The hash of the metadata may differ too.
func isDeployedFrom(deployed, compiled []byte) bool {
	appended := len(deployed) - len(compiled)
	if appended < 0 || appended%model.WordBytes != 0 {
		return false
	}
	for in := range evm.Instructions(withoutMetadata(compiled), 0) {
		size := len(in.Operand)
		mayBeFilledIn := size == model.WordBytes || size == common.AddressLength
		isBlank := mayBeFilledIn && bytes.Count(in.Operand, []byte{0}) == size
		if deployed[in.PC] != byte(in.Op) || !isBlank && !bytes.HasPrefix(deployed[in.PC+1:], in.Operand) {
			return false
		}
	}
	return true
}

// withoutMetadata cuts off solc's trailer, which is a small CBOR map and then its length.
func withoutMetadata(code []byte) []byte {
	const lengthBytes, longest, firstMap, lastMap = 2, 100, 0xa1, 0xa4
	if len(code) < lengthBytes {
		return code
	}
	length := int(binary.BigEndian.Uint16(code[len(code)-lengthBytes:]))
	start := len(code) - lengthBytes - length
	if length > longest || start <= 0 || code[start] < firstMap || code[start] > lastMap {
		return code
	}
	return code[:start]
}
