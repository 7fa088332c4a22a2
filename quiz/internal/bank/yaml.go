package bank

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

func (l *loader) readYAML(name string, src []byte) {
	root, err := yamlfile.Parse(name, src)
	if err != nil {
		report(&l.faults, yamlfile.Position{}, err)
		return
	}
	// This comes first, because a newer file's keys would all look like mistakes.
	if stated := root.Get("version"); stated != nil {
		if version, err := strconv.Atoi(stated.Text); err == nil && version > formatVersion {
			l.faults.Errorf(stated.Position, "this bank is in format version %d, and this quiz reads up to %d; upgrade it",
				version, formatVersion)
			return
		}
	}
	if root.Get("queues") != nil || root.Get("producers") != nil {
		l.faults.Errorf(root.Position, "this is a scenario, not a question bank; run it with simulate run")
		return
	}
	if root.Kind == yamlfile.ListKind {
		l.faults.Errorf(root.Position,
			`this is a bare list; put "questions:" on a line above it (a JSON export is for other tools, and is not read back)`)
		return
	}
	file := fileType().Decode(&l.faults, root)
	for _, entry := range file.cases {
		if l.cases[entry.ID] != nil {
			l.faults.Errorf(entry.ValueAt("id"), "another case study has the id %s; give each its own", entry.ID)
		}
		l.cases[entry.ID] = &entry.Case
	}
	file.topic = cmp.Or(file.topic, topicOf(name))
	for i := range file.questions {
		l.addQuestion(&file.questions[i], file.shared)
	}
}

func firstGiven(lists ...[]string) []string {
	for _, list := range lists {
		if len(list) > 0 {
			return list
		}
	}
	return nil
}

func (l *loader) addQuestion(entry *questionEntry, file shared) {
	q := &Question{
		ID: entry.id, Topic: cmp.Or(entry.topic, file.topic), Prompt: entry.prompt,
		Code: strings.TrimRight(entry.code, " \n"), Language: strings.ToLower(entry.language),
		Explanation: paragraphs(entry.answer, entry.explanation),
		Exams:       firstGiven(entry.exams, file.exams, Exams()), Sources: firstGiven(entry.sources, file.sources),
		Rules: entry.rules, Traps: entry.traps, Check: entry.check, Lesson: cmp.Or(entry.lesson, file.lesson),
		at: entry.ValueAt("id"),
	}
	if entry.caseID != "" {
		l.members = append(l.members, caseMember{q, entry.caseID, entry.ValueAt("case")})
	}
	b := builder{Decoder: &l.faults, entry: entry, question: q}
	b.build()
	l.add(q)
}

// A builder gives one question its parts and its proof.
type builder struct {
	*yamlfile.Decoder
	entry    *questionEntry
	question *Question
}

func (b *builder) build() {
	keys := []string{"options", "steps", "pairs", "proposals", "blanks", "answer"}
	formats := text.List(keys, "or")
	given := slices.DeleteFunc(keys, func(key string) bool { return !b.entry.Has(key) })
	switch {
	case len(given) == 0 && !b.entry.Malformed:
		b.Errorf(b.entry.KeyAt("prompt"), "this question has nothing to answer with; add %s", formats)
	case len(given) > 1:
		b.Errorf(b.entry.KeyAt(given[1]), "this question has both %s and %s; keep one of %s", given[0], given[1], formats)
	}
	if len(given) != 1 || !b.entry.IsValid(given[0]) {
		return
	}
	q, at := b.question, b.entry.KeyAt(given[0])
	q.Proof = b.proof()
	switch given[0] {
	case "options":
		q.Parts = []Part{b.part(at, b.entry.options)}
		q.Type = choiceType(q.Parts[0])
	case "steps":
		q.Type = Ordering
		b.ordering(at)
	case "pairs":
		q.Type = Matching
		b.matching(at)
	case "proposals":
		q.Type = Series
		b.checkCount(at, len(b.entry.proposals), 1, "proposals")
		for i := range b.entry.proposals {
			q.Parts = append(q.Parts, proposal(b.option(&b.entry.proposals[i])))
		}
	case "blanks":
		q.Type = Completion
		b.completion(at)
	default:
		q.Type, q.Parts = Open, selfGrading()
		if q.Proof != nil {
			b.Errorf(at, "an open question has no options to prove; remove the proof, or give it options")
		}
	}
}

// checkCount reports whether there are enough of something, and no more than there are letters.
func (b *builder) checkCount(at yamlfile.Position, n, minimum int, what string) bool {
	if n < minimum || n > maxOptions {
		b.Errorf(at, "the number of %s is %d; give %d to %d", what, n, minimum, maxOptions)
		return false
	}
	return true
}

func (b *builder) option(entry *optionEntry) Option {
	switch {
	case entry.Has("right") == entry.Has("wrong"):
		b.Errorf(entry.KeyAt("wrong"),
			`an option is either "right: TEXT" or "wrong: TEXT"; give one, and start the next option with "- "`)
	case entry.Has("item") && b.question.Type != Matching:
		b.Errorf(entry.KeyAt("item"), "only an entry of pairs has an item; remove it")
	}
	return Option{Text: entry.text, Why: entry.why, Correct: entry.Has("right"), Pinned: entry.last, claim: b.claim(entry)}
}

func (b *builder) part(at yamlfile.Position, entries []optionEntry) Part {
	var part Part
	if ok := b.checkCount(at, len(entries), 2, "options"); !ok {
		return part
	}
	for i := range entries {
		option := b.option(&entries[i])
		if slices.ContainsFunc(part.Options, func(other Option) bool { return other.Text == option.Text }) {
			b.Errorf(entries[i].KeyAt("right", "wrong"), "an earlier option has the same text; change one")
		}
		part.Options = append(part.Options, option)
	}
	if len(part.Key()) == 0 {
		b.Errorf(at, `no option is right; change one "wrong:" to "right:"`)
	}
	return part
}

func (b *builder) ordering(at yamlfile.Position) {
	part := b.part(at, b.entry.steps)
	key := part.Key()
	for n, i := range key {
		part.Options[i].Rank = n + 1
	}
	if len(key) == 1 {
		b.Errorf(at, "one right step has no order; add more, or use options")
	}
	b.question.Parts = []Part{part}
}

// matching makes a part for each item, all with the same matches. An option's claim
// pairs the item's changes to the scenario with the match's outcome.
func (b *builder) matching(at yamlfile.Position) {
	if ok := b.checkCount(at, len(b.entry.pairs), 2, "pairs"); !ok {
		return
	}
	var matches, items []Option
	var labels []string
	for i := range b.entry.pairs {
		entry := &b.entry.pairs[i]
		earlier := slices.IndexFunc(matches, func(match Option) bool { return match.Text == entry.text })
		if earlier >= 0 && entry.outcome == nil && matches[earlier].claim != nil {
			entry.outcome = matches[earlier].claim.outcome
		}
		option := b.option(entry)
		switch {
		case option.Correct != entry.Has("item"):
			b.Errorf(entry.KeyAt("right", "wrong"), "a pair is an item with its right match, or a wrong match with no item")
		case earlier >= 0 && (!option.Correct || !matches[earlier].Correct):
			b.Errorf(entry.KeyAt("right", "wrong"), "an earlier match has the same text, so this one cannot fit no item; change one")
		case option.Correct && slices.Contains(labels, entry.item):
			b.Errorf(entry.KeyAt("item"), "an earlier item has the same text; change one")
		}
		if earlier < 0 {
			matches = append(matches, option)
		}
		if option.Correct {
			items, labels = append(items, option), append(labels, entry.item)
		}
	}
	if len(items) == 0 || len(matches) < 2 {
		b.Errorf(at, "there is nothing to choose; give at least one item and two different matches")
	}
	for i, item := range items {
		part := Part{Label: labels[i]}
		for _, match := range matches {
			if match.Correct { // Its reason is about its own item.
				match.Why = ""
			}
			match.Correct = match.Text == item.Text
			if match.Correct {
				match.Why = item.Why
			}
			match.claim = item.claim.expecting(match.claim)
			part.Options = append(part.Options, match)
		}
		b.question.Parts = append(b.question.Parts, part)
	}
}

func (b *builder) completion(at yamlfile.Position) {
	q := b.question
	if ok := b.checkCount(at, len(b.entry.blanks), 1, "blanks"); !ok {
		return
	}
	marked := func(n int) bool {
		return strings.Contains(q.Code, blankMark(n)) || strings.Contains(q.Prompt, blankMark(n))
	}
	for i, entries := range b.entry.blanks {
		at := b.entry.Value("blanks").Items[i].Position
		part := b.part(at, entries)
		part.Label = fmt.Sprintf("`%s`", blankMark(i+1))
		if len(part.Key()) > 1 {
			b.Errorf(at, "this blank has %d right options; keep one", len(part.Key()))
		} else if !marked(i + 1) {
			b.Errorf(at, "nothing marks this blank; put %s in the code", blankMark(i+1))
		}
		q.Parts = append(q.Parts, part)
	}
	if next := len(q.Parts) + 1; marked(next) {
		b.Errorf(at, "%s has no options; add a list for it", blankMark(next))
	}
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(s string) bool { return s == "" }), "\n\n")
}
