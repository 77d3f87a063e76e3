// Package report puts a laws.Result in words. It builds one document, so that no two formats can disagree.
//
// report.go has the order of the chapters. Their words are in causes.go, laws.go, exhibit.go, scope.go, proof.go,
// specification.go, figure.go and chart.go. junit.go deals the same blocks out to test cases, and JSON is the result
// itself.
//
// No verdict is decided here, and no rule is run. So a stored or merged result renders as a fresh one does.
package report
