package prove

import (
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
)

func (s *setting) specify([]*smt.Solver) *laws.Specification { return nil }
