// Package explain says what each word of a wire is, and what is wrong with it.
//
// It has no decoder of its own. It runs the model's lenient decoder with a trace (read.go), and makes a [Row] of each
// word that was read, and of the bytes that were not (rows.go). A length that overruns the wire is cut to fit, so
// that the words after it are still explained. A bytes field that holds a known call is opened in the same way, and
// its damage is passed up (calls.go).
//
// These hold throughout:
//
//   - Who accepts the wire is decided apart from that run, by each policy on the bytes as they are ([Judge]).
//   - No value is given for a wire whose length had to be cut.
//   - Nested calls share one limit on work, and an explanation that reaches it says so.
package explain
