package evm_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/core/vm/program"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

var caller, callee = common.HexToAddress("0xa11ce"), common.HexToAddress("0xc0de")

func sceneOf(code []byte) evm.Scene {
	return evm.Scene{State: testenv.Must(evm.NewState(nil)).WithCode(callee, code)}
}

// counter adds 1 to slot 0.
var counter = program.New().Push(0).Op(vm.SLOAD).Push(1).Op(vm.ADD).Push(0).Op(vm.SSTORE).Bytes()

func TestAContractForgetsEachCall(t *testing.T) {
	contract := testenv.Must(evm.Deploy(program.New().ReturnViaCodeCopy(counter).Bytes()))
	for range 2 {
		if result := contract.Call(nil, 0); result.Err != nil || result.Mark != 1 {
			t.Errorf("%+v", result)
		}
	}
}

func TestACallChangesOnlyTheStateAfterIt(t *testing.T) {
	world, scene := evm.NewWorld(t.Context(), evm.UsualBlock), sceneOf(counter)
	message := evm.Message{From: caller, To: callee}
	after := evm.Scene{State: world.Call(scene, message, evm.Effects).After()}
	for want, scene := range map[byte]evm.Scene{1: scene, 2: after} {
		writes := world.Call(scene, message, evm.Effects).Writes
		if len(writes) != 1 || writes[0].Value != (common.Hash{31: want}) {
			t.Errorf("it writes %v, want %d", writes, want)
		}
	}
}

func TestAnEndlessLoopIsEnded(t *testing.T) {
	loop, start := program.New().Jumpdest()
	message := evm.Message{From: caller, To: callee, MaxWork: 1000}
	outcome := evm.NewWorld(t.Context(), evm.UsualBlock).Call(sceneOf(loop.Jump(start).Bytes()), message, evm.Effects)
	if outcome.OK || !errors.Is(outcome.Err, evm.ErrTooMuchWork) {
		t.Errorf("it ended with %v", outcome.Err)
	}
}

func TestFlipsFindTheCalldataThatTurnsABranch(t *testing.T) {
	// It jumps if the first word, plus 3, is 45.
	code := program.New().Push(0).Op(vm.CALLDATALOAD).Push(3).Op(vm.ADD).Push(45).Op(vm.EQ).Push(0).Op(vm.JUMPI)
	message := evm.Message{From: caller, To: callee, Data: make([]byte, model.WordBytes)}
	outcome := evm.NewWorld(t.Context(), evm.UsualBlock).Call(sceneOf(code.Bytes()), message, evm.Causes)
	if len(outcome.Branches) != 1 {
		t.Fatalf("branches: %+v", outcome.Branches)
	}
	gives42 := func(f evm.Flip) bool { return f[0].Source == evm.Calldata && f[0].New == model.Word{42} }
	if flips := outcome.Flips(outcome.Branches[0]); !slices.ContainsFunc(flips, gives42) {
		t.Errorf("flips: %+v", flips)
	}
}
