// Package evm runs contracts on go-ethereum's EVM, inside the process.
//
// There are two ways in. A [Contract] is code that abidiff wrote to test a compiler: it is deployed, called, and
// nothing more. A [World] runs a user's contract, whose code is not trusted, and whose neighbours are not at hand.
//
// A world runs each call in a [Scene]: a [State], with what is made up on top of it. An account with no code answers
// as a stub (stub.go). A ledger takes the call's changes, and a recorder makes its [Outcome]. When asked, a shadow
// also keeps a term for each word that depends on an input, and [Trace.Flips] works back from a branch to inputs
// that may turn it.
//
// These hold throughout:
//
//   - A state never changes, so a call leaves nothing behind but its outcome.
//   - Under [World.Call], gas cannot show in an outcome. [World.Replay] runs the same call with real gas.
//   - The shadow only guesses. The caller runs each flip, so a wrong term costs a call and changes no verdict.
//   - Gas, a limit on work and the world's context each end a call.
package evm
