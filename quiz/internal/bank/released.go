package bank

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"
)

// releasedJSON has the built-in questions as release bfd5a89 showed them. A paused exam stores a hash of those words in
// their shuffled order, so only the words themselves can show that its picks belong to a question that was reworded.
// If an edit changes what a question tests, give the question a new id.
//
//go:embed released.json
var releasedJSON []byte

type releasedQuestion struct {
	ID           string
	Type         Type
	Prompt, Code string
	Parts        []releasedPart
}

type releasedPart struct {
	Label   string
	Options []string
	Key     []int
}

var releasedQuestions = sync.OnceValue(func() (questions []releasedQuestion) {
	if err := json.Unmarshal(releasedJSON, &questions); err != nil {
		panic(err) // The file is part of the program.
	}
	return questions
})

// AsReleased returns a built-in question in the words that the release showed, with each option in the same place.
// It returns nil for any other question, and for one whose options have changed in number or in key.
func (q *Question) AsReleased() *Question {
	if !q.builtin {
		return nil
	}
	all := releasedQuestions()
	at := slices.IndexFunc(all, func(old releasedQuestion) bool { return old.ID == q.ID })
	if at < 0 || all[at].Type != q.Type || !slices.EqualFunc(all[at].Parts, q.Parts, sameShape) {
		return nil
	}
	released := *q
	released.Prompt, released.Code, released.Parts = all[at].Prompt, all[at].Code, nil
	for i, old := range all[at].Parts {
		options := slices.Clone(q.Parts[i].Options)
		for n, text := range old.Options {
			options[n].Text = text
		}
		released.Parts = append(released.Parts, Part{Label: old.Label, Options: options})
	}
	return &released
}

func sameShape(old releasedPart, part Part) bool {
	return len(old.Options) == len(part.Options) && slices.Equal(old.Key, part.Key())
}
