// Package enum is the bounded universe that package laws checks: its exact
// size, its cases by index, and its types grouped by layout.
//
// A case is a type with one of its values. A [Universe] has every case that its
// [Bounds] allow in one dialect, and takes its constructors from that dialect's grammar.
// It is too large to hold, so there are three views of it.
//
//   - [Universe.Sizes] counts it by a formula, and builds no case.
//   - [Universe.Cases] numbers it. The levels below the top are held in memory, and a [Cursor] streams the top one
//     from any index, so that workers can divide it.
//   - The induction sees classes: all the cases with one layout and one length of tail. Each level's classes are
//     found by running the real rules on those of the level below.
//
// The formula and the cursor are independent, so a run that visits another number of cases than was counted shows.
// [Compare] is a total order, so the smallest of some cases is the same one in every run. Cases share memory, and
// must not be changed.
package enum
