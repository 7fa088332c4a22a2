package learning

import (
	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/quiz/internal/progress"
	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/sim/kit/text"
)

// Language is the one in which the learner sees code: the one that they last chose, or else their exam's.
func (l *Learner) Language() sandbox.Language {
	if chosen, err := sandbox.ParseLanguage(l.Log.Language()); err == nil {
		return chosen
	}
	if l.Exam == bank.AI200 {
		return sandbox.Python
	}
	return sandbox.CSharp
}

// SetLanguage remembers a choice of language.
func (l *Learner) SetLanguage(language sandbox.Language) {
	if string(language) != l.Log.Language() {
		l.save(progress.Event{Language: string(language)})
	}
}

// NewSandbox returns empty services, which show code in the learner's language.
func (l *Learner) NewSandbox() *sandbox.Sandbox {
	box := sandbox.New(l.Language())
	box.Lookup = func(term string) []text.Para { return l.Lookup(term, LookupWidth) }
	return box
}

// Run runs a command in a sandbox, and remembers the language if the command changes it.
func (l *Learner) Run(box *sandbox.Sandbox, command string) sandbox.Reply {
	before := box.Language
	reply := box.Run(command)
	if box.Language != before {
		l.SetLanguage(box.Language)
	}
	return reply
}

// LookupWidth is the width of the glossary in a transcript. It fits 80 columns, with the indent of a reply.
const LookupWidth = 76

// Lookup gives the glossary's entries for some words or, for none, the cheat sheet: a paragraph for each line of that width.
func (l *Learner) Lookup(words string, width int) (paras []text.Para) {
	lines, err := glossary.Layout{Width: width, Thai: l.Thai}.Lookup(words)
	if err != nil {
		return []text.Para{text.Literal(text.Bad, "%v", err)}
	}
	for _, line := range lines {
		paras = append(paras, text.Para{Text: line})
	}
	return paras
}
