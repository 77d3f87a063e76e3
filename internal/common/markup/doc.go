// Package markup is the one model of a report for people, and its three renderers.
//
// A report chooses its words and builds a [Document]: a tree of blocks (document.go), whose leaves hold lines of
// text (line.go) or drawings (wire.go and strip.go). It knows nothing of indents, fences or tags. text.go,
// markdown.go and page.html each lay out every kind of block.
//
// These hold throughout:
//
//   - Any string in a document may be a user's. A renderer escapes it as it writes it, so a report never does.
//   - A block with nothing in it is left out, and so is a section that has only such blocks.
//   - Markdown stays within the size of a job summary, and shows where it leaves something out.
//   - A page has no script, and needs no other file.
package markup
