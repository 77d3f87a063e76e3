package interp

import (
	_ "embed"
	"fmt"
	"reflect"
	"strings"

	"example.com/abicheck/model"
)

// This file declares package model as a rules file sees it. What depends on the grammar or on the
// dialects is derived from the model, so a new constructor or dialect needs no edit here.

//go:embed api.go.txt
var fixedAPI string

var modelPath = reflect.TypeFor[model.Rules]().PkgPath()

// rulesFields has the fields of [model.Rules] that a rules file has. The rest are not blind, or are the checker's.
var rulesFields = func() (fields []reflect.StructField) {
	for field := range reflect.TypeFor[model.Rules]().Fields() {
		switch field.Type {
		case reflect.TypeFor[model.Dialect](), reflect.TypeFor[model.Rule](), reflect.TypeFor[int]():
			fields = append(fields, field)
		}
	}
	return fields
}()

func api() File {
	var text strings.Builder
	text.WriteString(fixedAPI + "type Rules struct {\n")
	for _, field := range rulesFields {
		fmt.Fprintf(&text, "%s %s\n", field.Name, field.Type.Name())
	}
	text.WriteString("}\n")
	for _, d := range model.Dialects() {
		fmt.Fprintf(&text, "const %s Dialect = %d\n", constantFor(d), d)
	}
	return File{"model/api.go", text.String()}
}

// constantFor returns the name of a dialect in Go: solcore-rs is SolcoreRS. A test holds it to the model's source.
func constantFor(d model.Dialect) (name string) {
	const longestInitialism = 2
	for word := range strings.SplitSeq(d.String(), "-") {
		if len(word) <= longestInitialism {
			word = strings.ToUpper(word)
		}
		name += strings.ToUpper(word[:1]) + word[1:]
	}
	return name
}

// namesUnder returns what a write to a path of fields in the rules sets, in the words of [model.Rules.Changes].
func namesUnder(path []int) (names []string) {
	field := rulesFields[path[0]]
	if field.Type.Kind() != reflect.Struct {
		return []string{field.Name}
	}
	for i := range field.Type.NumField() {
		if len(path) == 1 || path[1] == i {
			names = append(names, field.Name+"."+field.Type.Field(i).Name)
		}
	}
	return names
}
