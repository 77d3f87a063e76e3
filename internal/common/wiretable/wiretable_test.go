package wiretable_test

import (
	"fmt"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/wiretable"
	"example.com/abicheck/laws"
)

func ExampleSideBySide() {
	old := []laws.WireWord{{Word: "0x20", Role: "offset"}, {Word: "0x0", Role: "data", Times: "40"}}
	changed := []laws.WireWord{{Word: "0x20", Role: "offset"}, {Word: "0x10000", Role: "data"},
		{Word: "0x07", Raw: true, Role: "none"}}
	rows := wiretable.SideBySide("old", "new", old, changed)
	fmt.Print(markup.TextOf(markup.TableOf(rows[0], rows[1:])))
	// Output:
	// word  role    old     role    new
	// 0     offset  32      offset  32
	// 1     data    0 * 40  data    0x10000  differs
	// 2                             0x07     differs
}
