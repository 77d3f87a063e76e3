package suite

import (
	"slices"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestFewHasTheSituationsOfBugsThatCompilersHad(t *testing.T) {
	for dialect, rows := range map[model.Dialect][][2]string{
		model.Solcore: {
			{"sum(bytes,pair(bool,bool))", "inl(0x)"},
			{"pair(bool,tup(array(word)))", "(true,[])"},
			{"pair(sum(unit,pair(word,word)),word)", "(inl(()),7)"},
			{"enum{A(array(word)),B(unit)}", "A([])"},
			{"array(bytes)", "[0x]"},
			{"pair(sum(word,enum{A(word),B(pair(word,word))}),bytes)", "(inl(7),0x61)"},
		},
		model.Solidity: {
			{"((uint8,uint8)[1],uint8)", "([(1,2)],3)"},
			{"uint256[][]", "[[1]]"},
			{"(bytes[2],uint256)", "([0x,0x],1)"},
		},
	} {
		s, held := New(dialect), map[situation]bool{}
		tasks := testenv.Must(s.Few(t.Context(), func(Task) bool { return true }))
		for _, task := range slices.DeleteFunc(tasks, func(t Task) bool { return t.Op != "" }) {
			for _, one := range situationsOf(s.Node(task.Type), &task.Value) {
				held[one] = true
			}
		}
		for _, row := range rows {
			typ := s.mustParse(row[0])
			for _, one := range situationsOf(s.Node(typ), new(testenv.Must(dialect.ParseValue(typ, row[1])))) {
				if !held[one] {
					t.Errorf("no case has %+v, as %s does", one, row[0])
				}
			}
		}
	}
}
