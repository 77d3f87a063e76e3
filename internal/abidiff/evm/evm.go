package evm

import (
	"fmt"
	"math/big"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/state"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/core/vm/runtime"
	"github.com/holiman/uint256"

	"example.com/abicheck/model"
)

// gasLimit is a block's worth. It is what ends a decoder that trusts a huge length.
const gasLimit = 30_000_000

var address = common.HexToAddress("0xab1c")

// A Contract is deployed in a state of its own. It is not safe for concurrent use.
type Contract struct {
	config runtime.Config
	code   []byte
}

// Deploy runs creation code and installs what it returns. It does so by a
// call, not by CREATE, since a batch of cases is over the limit on code size.
func Deploy(creation []byte) (*Contract, error) {
	db, err := state.New(types.EmptyRootHash, state.NewDatabaseForTesting())
	if err != nil {
		return nil, err
	}
	c := &Contract{config: runtime.Config{State: db, GasLimit: gasLimit}}
	db.AddBalance(c.config.Origin, uint256.NewInt(1e18), tracing.BalanceChangeUnspecified)
	db.SetCode(address, creation, tracing.CodeChangeUnspecified)
	if c.code, _, err = runtime.Call(address, nil, &c.config); err != nil {
		return nil, fmt.Errorf("the constructor failed: %w", err)
	}
	db.SetCode(address, c.code, tracing.CodeChangeUnspecified)
	return c, nil
}

// A Result is what a call returned, or reverted with if Err is set.
type Result struct {
	Data []byte
	Err  error
	// Mark is what the call left in storage slot 0.
	Mark uint64
	Logs []model.Log
}

// Call runs a call, and then undoes it.
func (c *Contract) Call(calldata []byte, wei int64) Result {
	db := c.config.State
	defer db.RevertToSnapshot(db.Snapshot())
	c.config.Value = big.NewInt(wei)
	data, _, err := runtime.Call(address, calldata, &c.config)
	return Result{common.CopyBytes(data), err, db.GetState(address, common.Hash{}).Big().Uint64(), logsOf(db)}
}

func logsOf(db *state.StateDB) (logs []model.Log) {
	for _, entry := range db.Logs() {
		log := model.Log{Data: entry.Data}
		for _, topic := range entry.Topics {
			log.Topics = append(log.Topics, model.Topic(topic))
		}
		logs = append(logs, log)
	}
	return logs
}

// Constants returns the three- and four-byte numbers that the code pushes. Its selectors are among them.
func (c *Contract) Constants() (constants []model.Selector) {
	seen := map[model.Selector]bool{}
	for pc := 0; pc < len(c.code); pc++ {
		n := int(c.code[pc]) - int(vm.PUSH0)
		if n < 0 || n > 32 {
			continue
		}
		if (n == 3 || n == 4) && pc+n < len(c.code) {
			if s := model.Selector(common.LeftPadBytes(c.code[pc+1:pc+1+n], 4)); !seen[s] {
				seen[s], constants = true, append(constants, s)
			}
		}
		pc += n
	}
	return constants
}
