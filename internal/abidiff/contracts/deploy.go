package contracts

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/model"
)

var (
	deployer = common.HexToAddress("0xde9101e500000000000000000000000000000001")
	stranger = common.HexToAddress("0x57a49e5000000000000000000000000000000002")
	// nobody is no argument and no constructor's caller, so no contract has a reason to trust it.
	nobody = common.HexToAddress("0x90b0d10000000000000000000000000000000003")
	home   = common.HexToAddress("0xab1cab1c00000000000000000000000000000001")
)

// A deployment is a contract in a state.
type deployment struct {
	*project
	ctx    context.Context
	world  *evm.World
	source *abijson.Contract
	state  *evm.State
	at     common.Address
	// how says in words how the code got there. problem is set if it did not.
	how, problem string
	isFromState  bool
	// construction is set if the constructor ran.
	construction *construction
	// afterRealCalls is set if the user's calls changed the state.
	afterRealCalls *history
}

// A construction is what a Foundry test needs to run another build's constructor in the same way.
type construction struct {
	arguments []byte
	needs     types.GenesisAlloc
}

func deploy(ctx context.Context, c *abijson.Contract, p *project) (*deployment, error) {
	d := &deployment{project: p, ctx: ctx, world: evm.NewWorld(ctx, p.block), source: c, at: home}
	if p.State != nil {
		d.state = p.State.accounts
	}
	if at, found := p.findInState(c.Runtime); found {
		d.at, d.how, d.isFromState = at, "as it is in the state, at "+at.Hex(), true
		if len(d.state.Code(at)) == 0 {
			return d, fmt.Errorf("the state has no code at %s", at)
		}
		return d, nil
	}
	l := linker{d, map[common.Address]bool{}}
	code, err := c.Runtime.Bytes(l.link)
	if err != nil {
		return d, err
	}
	creation, err := c.Creation.Bytes(l.link)
	if err != nil {
		return d, err
	}
	failure := "there is no creation code"
	if len(creation) > 0 {
		if failure = d.construct(creation); failure == "" {
			d.how = "by its constructor, with made-up arguments"
			return d, nil
		}
	}
	if len(code) == 0 {
		d.how, d.problem = "not at all", "the contract could not be deployed: "+failure
		return d, nil
	}
	d.state = d.state.WithCode(home, code)
	d.how = "as runtime code with empty storage, since " + failure
	return d, nil
}

// construct tries each style of arguments, and says why none worked.
func (d *deployment) construct(creation []byte) (failure string) {
	args := &model.Type{Kind: model.Tuple}
	isConstructor := func(item abijson.Item) bool { return item.Kind == "constructor" }
	if i := slices.IndexFunc(d.source.Items, isConstructor); i >= 0 {
		args = d.source.Items[i].Args
	}
	n, err := compileArgs(args)
	if err != nil {
		return "its constructor's arguments are too large to make up"
	}
	var scenes []evm.Scene
	var wires [][]byte
	for _, s := range append([]style{roomy}, styles...) {
		wire, _ := n.Encode(new(s.makeUp(args))) // a made-up value is of its type
		if slices.ContainsFunc(wires, func(other []byte) bool { return bytes.Equal(wire, other) }) {
			continue
		}
		wires = append(wires, wire)
		outcome, isDeployed := d.constructWith(evm.Scene{State: d.state}, creation, wire)
		if isDeployed {
			return ""
		}
		if failure == "" {
			failure = "its constructor " + d.errors.describeFailure(outcome)
			scenes = otherAnswers(evm.Scene{State: d.state}, outcome.Asked)
		}
	}
	// A factory's product asks its maker for its parameters.
	for _, scene := range scenes {
		if _, isDeployed := d.constructWith(scene, creation, wires[0]); isDeployed {
			return ""
		}
	}
	return failure
}

// roomy is tried first, since a constructor's numbers are often limits on what later calls may do.
var roomy = style{length: 2, first: 100_000, step: 1, asDeployer: true}

func (d *deployment) constructWith(scene evm.Scene, creation, wire []byte) (_ *evm.Outcome, isDeployed bool) {
	state, outcome := d.world.Deploy(scene, evm.Message{From: deployer, To: home, Data: slices.Concat(creation, wire)})
	if state != nil {
		d.state, d.construction = state, &construction{wire, evm.Needs(outcome)}
	}
	return outcome, state != nil
}

// A linker gives each library an address. One whose artifact was not given answers as a stub.
type linker struct {
	*deployment
	linked map[common.Address]bool
}

func (l linker) link(library string) [20]byte {
	hash := model.Keccak(library)
	at := common.BytesToAddress(hash[:])
	i := findLibrary(l.all, library)
	if i < 0 || l.linked[at] {
		return at
	}
	l.linked[at] = true
	if code, err := l.all[i].Runtime.Bytes(l.link); err == nil {
		l.state = l.state.WithCode(at, code)
	}
	return at
}

// findLibrary prefers the library's full name, since two files may each have one of its name.
func findLibrary(all []*abijson.Contract, library string) int {
	i := slices.IndexFunc(all, func(c *abijson.Contract) bool {
		fullName := c.Source + ":" + c.Name
		// Where a file lists no references, the placeholder has a hash of the full name.
		return library == fullName || library == fmt.Sprintf("$%.17x$", model.Keccak(fullName))
	})
	if i >= 0 {
		return i
	}
	name := library[strings.LastIndex(library, ":")+1:]
	return slices.IndexFunc(all, func(c *abijson.Contract) bool { return c.Name == name })
}
