// Package compilers tests compilers: it writes cases as contracts, and runs what they compile to on the EVM.
//
// Each compiler is a toolchain, which writes a batch of jobs as one contract in its language, and compiles that under
// each of its settings. The rest is shared. A [Compiler] divides the jobs into batches, keeps their code in a cache,
// calls it (contract.go), and answers as any other target of package diff does.
//
// These hold throughout:
//
//   - A batch that does not compile is halved until the cases at fault are found, so one case hides no other.
//   - A case is blamed only if the compiler takes a contract with no case in it, and a timeout only if it repeats.
//   - The batches do not depend on the machine.
package compilers
