package enum_test

import (
	"fmt"
	"log"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

func Example() {
	u, err := enum.New(model.Solcore.Codec(), enum.DefaultBounds())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(u.Sizes(3)[3].Types, "types to depth 3")

	cases, _ := u.Cases(2)
	cursor := cases.Cursor()
	cursor.Seek(40_000)
	fmt.Println(cursor.Case())
	// Output:
	// 18002031834346623 types to depth 3
	// pair(enum{A(bool),B(unit)},pair(word,unit)) = (A(true),(0,()))
}
