package markup

import (
	_ "embed"
	"html/template"
	"reflect"
	"strings"
)

//go:embed page.html
var pageSource string

// HTML lays the document out as a page.
func (d Document) HTML() string {
	page := template.New("page")
	execute := func(name string, data any) template.HTML {
		var b strings.Builder
		if err := page.ExecuteTemplate(&b, name, data); err != nil {
			panic(err) // only a slip in page.html can cause one
		}
		return template.HTML(b.String())
	}
	// A template cannot choose another by the type of a block, so this does.
	show := func(block Block) template.HTML {
		if isEmpty(block, HTML) {
			return ""
		}
		if r, isRestricted := block.(restricted); isRestricted {
			block = r.Block
		}
		return execute(reflect.TypeOf(block).Name(), block)
	}
	template.Must(page.Funcs(template.FuncMap{
		"show": show, "plain": Plain, "joined": joined, "clip": Clip,
		"lines": Code.lines, "layOutWire": layOutWire, "layOutStrip": layOutStrip,
	}).Parse(pageSource))
	return string(execute("page", d))
}
