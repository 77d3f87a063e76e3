// Package report renders a laws.Result. Every format draws on one outline, so they cannot disagree.
//
// The outline (outline.go) is a list of sections, each with facts, a table, layouts or laws. The words are chosen
// there, and in causes.go, laws.go, proof.go and specification.go. text.go, markdown.go, html.go and junit.go lay
// them out. JSON is the result itself.
//
// These hold throughout:
//
//   - No verdict is decided here, and no rule is run. So a stored or merged result renders as a fresh one does.
//   - Any text in a result may be a user's. Each format escapes it as it writes it.
//   - Markdown stays within the size of a job summary, and says where it leaves something out.
package report
