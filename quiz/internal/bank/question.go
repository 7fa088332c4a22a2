// Package bank holds quiz questions: it reads them from YAML and Markdown, grades answers,
// proves answer keys by simulation, and writes them out for other tools.
//
// Every format is the same shape, a [Question] made of [Part]s that each offer [Option]s,
// so that grading, proofs and screens need few special cases. docs/banks.md describes the files.
package bank

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strconv"

	"example.com/queuelab/sim/kit/yamlfile"
)

// Type is a question's format.
type Type string

// The formats. The first three have one part; the next three have a part per item, proposal or blank.
const (
	Single     Type = "single"
	Multiple   Type = "multiple"
	Ordering   Type = "ordering"
	Matching   Type = "matching"
	Series     Type = "series"
	Completion Type = "completion"
	// Open has one part, in which learners say whether they knew the answer.
	Open Type = "open"
)

// maxOptions is the number of letters that there are to answer with.
const maxOptions = 26

// A Question is one item of a bank. Its texts are Markdown.
type Question struct {
	ID, Topic string
	Type      Type
	Exams     []string
	// Case is the case study that the question belongs to, or nil.
	Case           *Case
	Prompt         string
	Code, Language string
	Parts          []Part
	// Explanation follows the options' reasons. For an open question it is the model answer.
	Explanation    string
	Sources, Rules []string
	Traps          []int
	// Lesson is the id of the lesson that teaches the answer. Every built-in question has one.
	Lesson string
	// Check is the knowledge-check concept that the question serves, if any.
	Check string
	// Proof is nil unless a simulation settles the answer.
	Proof *Proof

	at      yamlfile.Position
	builtin bool
}

// A Case is a text that several questions share. The JSON export writes it, like Part and Option, by its tags.
type Case struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// A Part is one choice that the learner makes.
type Part struct {
	// Label is the item, proposal or blank. It is empty in a question of one part.
	Label   string   `json:"label,omitempty"`
	Options []Option `json:"options"`
}

// An Option is something that the learner can pick.
type Option struct {
	Text    string `json:"text"`
	Correct bool   `json:"correct"`
	Why     string `json:"why"`
	// Rank is a correct step's place in an ordering, from 1.
	Rank int `json:"rank,omitempty"`
	// Pinned options are not shuffled, and follow those that are.
	Pinned bool `json:"-"`

	claim *claim
}

// Key returns the indexes of the correct options, in the right order for an ordering.
func (p Part) Key() []int {
	var key []int
	for i, option := range p.Options {
		if option.Correct {
			key = append(key, i)
		}
	}
	slices.SortStableFunc(key, func(a, b int) int { return p.Options[a].Rank - p.Options[b].Rank })
	return key
}

// Shuffled returns a copy of q with its options, and the items of a matching or series, in a random order.
func (q *Question) Shuffled(random *rand.Rand) *Question {
	shuffled := *q
	shuffled.Parts = make([]Part, len(q.Parts))
	var order []int
	for i, part := range q.Parts {
		// Every item of a matching question offers the same matches under the same letters.
		if i == 0 || q.Type != Matching {
			order = optionOrder(part, random)
		}
		shuffled.Parts[i].Label = part.Label
		for _, from := range order {
			shuffled.Parts[i].Options = append(shuffled.Parts[i].Options, part.Options[from])
		}
	}
	if q.Type == Matching || q.Type == Series {
		random.Shuffle(len(q.Parts), func(a, b int) {
			shuffled.Parts[a], shuffled.Parts[b] = shuffled.Parts[b], shuffled.Parts[a]
		})
	}
	return &shuffled
}

// IDHash is a seed that depends only on the question's id.
func (q *Question) IDHash() uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(q.ID))
	return hash.Sum64()
}

func optionOrder(part Part, random *rand.Rand) []int {
	var free, pinned []int
	for _, i := range random.Perm(len(part.Options)) {
		if part.Options[i].Pinned {
			pinned = append(pinned, i)
		} else {
			free = append(free, i)
		}
	}
	slices.Sort(pinned)
	return append(free, pinned...)
}

// blankMark is how blank n (from 1) is written in a completion question's code.
func blankMark(n int) string { return "[[" + strconv.Itoa(n) + "]]" }

// proposal makes a part of a series. The reason goes with whichever of yes and no is right.
func proposal(stated Option) Part {
	yes := Option{Text: "Yes", Correct: stated.Correct, Pinned: true, claim: stated.claim}
	no := Option{Text: "No", Correct: !stated.Correct, Pinned: true, claim: stated.claim.opposite()}
	if stated.Correct {
		yes.Why = stated.Why
	} else {
		no.Why = stated.Why
	}
	return Part{Label: stated.Text, Options: []Option{yes, no}}
}

// selfGrading is the one part of an open question.
func selfGrading() []Part {
	return []Part{{Options: []Option{
		{Text: "I knew it", Correct: true, Pinned: true},
		{Text: "I did not know it", Pinned: true},
	}}}
}

// choiceType tells a single-choice question from a multiple-answer one.
func choiceType(part Part) Type {
	if len(part.Key()) > 1 {
		return Multiple
	}
	return Single
}

// The exams that a question can serve.
const (
	AZ204 = "az-204"
	AI200 = "ai-200"
)

// Exams lists the exams that a question can serve.
func Exams() []string { return []string{AZ204, AI200} }

// Concepts lists what the knowledge check of an exam's Microsoft Learn module tests, in its order.
func Concepts(exam string) []string {
	if exam == AI200 {
		return []string{"fan-out", "worker-crash", "poison-message", "claim-check", "correlation-id"}
	}
	return []string{"guaranteed-order", "consumer-sizing", "why-service-bus", "queue-or-topic", "content-type", "queue-client"}
}
