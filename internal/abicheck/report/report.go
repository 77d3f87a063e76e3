package report

import (
	"fmt"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

// Formats lists the names that Render takes.
var Formats = []string{"text", "json", "markdown", "html", "junit"}

// Render returns the report in the named format.
func Render(r *laws.Result, format string) ([]byte, error) {
	switch format {
	case "text":
		return []byte(text(r)), nil
	case "json":
		return markup.JSON(r)
	case "markdown":
		return []byte(markdown(r)), nil
	case "html":
		return html(r)
	case "junit":
		return junit(r)
	}
	return nil, fmt.Errorf("unknown format %q", format)
}
