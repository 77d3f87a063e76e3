package prove

import (
	"fmt"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func BenchmarkProve(b *testing.B) {
	for _, parts := range []int{DefaultParts, 32, MostParts} {
		b.Run(fmt.Sprint(parts, "-parts"), func(b *testing.B) {
			o := options(b, model.Solcore, interp.Change{})
			o.MaxParts, o.Memo = parts, nil
			for b.Loop() {
				if err := testenv.Must(Run(b.Context(), o)).Err(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
