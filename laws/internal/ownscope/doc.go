// Package ownscope has the laws that the induction does not cover: those on side conditions, wires that are no
// encoding, the limits of atoms, signatures, dispatch, packing and logs.
//
// A [Group] is some laws with the one search that checks them. The search runs the rules directly on a fixed scope,
// which the user's bounds do not affect, and leaves a [Finding] for each law. Some laws claim that something fails,
// and pass by finding a witness. [Rerun] runs a stored witness again.
//
// These hold throughout:
//
//   - A finding describes its scope and counts the cases that ran, so a report claims no more than was searched.
//   - A search is deterministic, and keeps the smallest of its failures.
//   - A witness that is missing is never a pass. The finding shows the one that the dialect's own rules have.
//   - A panic outside any one case leaves every law of the group unconfirmed.
package ownscope
