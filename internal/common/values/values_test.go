package values_test

import (
	"fmt"

	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

func ExampleRecipe() {
	t, _ := model.Solcore.ParseType("pair(array(word),sum(unit,word))")
	fmt.Println(model.FormatValue(t, new(values.Recipe{}.Make(t))))

	var made uint64
	counting := values.Recipe{Length: 2, LastBranch: true, Atom: func(*model.Type) model.Value {
		made++
		return model.Value{Word: model.Word{made}}
	}}
	fmt.Println(model.FormatValue(t, new(counting.Make(t))))

	t, _ = model.Solidity.ParseType("uint8[3]")
	fmt.Println(model.FormatValue(t, new(counting.Make(t))))
	// Output:
	// ([],inl(()))
	// ([1,2],inr(3))
	// [4,5,6]
}
