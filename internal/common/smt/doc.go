// Package smt builds formulas over integers and 256-bit words, and has a solver check them.
//
// # Terms
//
// An [Int], a [Bool] or a [Word] is a constant, or else points to a node that holds its text in SMT-LIB.
// An operation on constants gives a constant, computed as Go or uint256 computes it, with no allocation.
// So code that is written on terms also runs on plain numbers, and needs no solver there.
//
// With symbols, an Int is a mathematical integer. Division, remainder, shifts and masks are written
// out to agree with Go on negative numbers, but nothing wraps. Each node therefore carries a bound on its
// size, which [Int.MayOverflow] compares with 64 bits.
//
// A term that is used twice at each level would double in length. So a long one, and every choice, is given a
// name, which is a hash of its text. Equal terms get equal names, and no table is shared between goroutines.
//
// # Questions
//
// A [Scope] is a list of assumptions. It declares each symbol and name before its first use, so its
// script is complete, and any solver can check it again. Scopes take turns on one [Solver], which is a process on a
// pipe. The process holds one scope at a time, and each question on a level above it:
//
//	(push 1)  the scope's commands so far  (push 1) (assert p) (check-sat) (pop 1)  ...  (pop 1)
//
// A [MemoScope] asks only what no scope of its [Memo] has asked before (memo.go).
//
// # Failures
//
// Only [Unsat] proves anything, so every doubt becomes [Unknown]. A process whose state is in doubt, as after
// a time-out, is killed with all that it started, and the next question starts another. One that ends, or says
// what is no answer, sets [Solver.Err] with its own message. No response is read past a fixed size.
package smt
