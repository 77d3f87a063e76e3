// Package shorttags tags an enum by four bytes of the hash, as a selector names a method.
// Distinct tags then means distinct short tags, which a search can break.
//
//	abicheck prove --rules examples/rules/short-tags/rules.go
//	abicheck --rules examples/rules/short-tags/rules.go --drop distinct-tags
package shorttags

import "example.com/abicheck/model"

// Change cuts every tag. The enum's rule stays, since it never sees a tag.
func Change(r *model.Rules) { r.TagBytes = 4 }
