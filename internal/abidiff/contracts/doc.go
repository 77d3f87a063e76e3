// Package contracts runs a contract's own code on encodings and on other wires for the same arguments,
// and reports where it accepts what solc would not, or acts differently.
//
// # The claim
//
// A finding is two calls from one state. It is kept only if it shows again with real gas, in a state that holds
// just the accounts which the two calls looked at. That is the state of its Foundry test.
//
// A function is checked if a call of it succeeded, and if each way out of each branch that was met either ends in
// a revert whatever happens, or was taken by a call that succeeded and was then compared with other wires.
// Whatever else was met is listed. The branches are those of the contract's own frames: the first one, any that is
// passed the whole calldata, as the code behind a proxy is, and the libraries that those delegate to.
//
// # The search
//
// Most of the work is to make calls succeed. An attempt is arguments, a caller, a value and a scene, which is
// a state with what is made up on top of it. An attempt that gets somewhere new is kept as a sample. To go on from a
// sample, it is run again with a shadow that notes what each branch depends on (package evm). Working back from
// a branch gives changes that may turn it, and each is tried. A sample that failed has its last branches turned,
// and one that succeeded has those turned whose other way is still open.
//
// Each contract goes through these stages. A function leaves once nothing is open, so a finding rests on as little
// as the search could manage.
//
//  1. The user's calls run in order, each from the state that the one before it left.
//  2. Arguments are made up in several styles. The search changes arguments, the caller and the value.
//  3. A call that wrote a slot is made before the calls that read it, and the search goes on from there.
//  4. The search may also make up storage, a signer, balances and the stubs' answers. A finding lists them.
//
// After each stage, the samples that succeeded on a new way are damaged: see damage.go. A difference that only
// another state would show is looked for in latent.go.
//
// # Invariants
//
//   - The search only proposes. What it gets wrong costs a call, since every verdict comes from running the code.
//   - A stage ends by a count of calls and instructions, contracts share nothing that changes, and no choice follows
//     a map's order. So the report is the same on any machine, unless the deadline cut it, which it then says.
//   - The deadline is seen inside a call. A sample holds no outcome, so memory does not grow with what calls return.
package contracts
