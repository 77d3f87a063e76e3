package markup

// A Fact is a labelled sentence, or a list item if it has no label.
type Fact struct {
	Label, Text string
	// IsCode marks notation that a reader may copy, and IsProblem what a page must not let a reader miss.
	IsCode, IsProblem bool
}

// Facts are a list for any format. A fact with no text is left out of it.
type Facts []Fact

// Add adds a sentence.
func (f *Facts) Add(label, text string) { f.add(Fact{Label: label, Text: text}) }

// AddCode adds a type or a value.
func (f *Facts) AddCode(label, text string) { f.add(Fact{Label: label, Text: text, IsCode: true}) }

// AddProblem adds something that is wrong.
func (f *Facts) AddProblem(label, text string) {
	f.add(Fact{Label: label, Text: text, IsProblem: true})
}

func (f *Facts) add(fact Fact) {
	if fact.Text != "" {
		*f = append(*f, fact)
	}
}
