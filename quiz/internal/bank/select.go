package bank

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/glossary"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/yamlfile"
)

// Topics lists the bank's topics, in order of first appearance.
func (b *Bank) Topics() []string {
	var topics []string
	seen := map[string]bool{}
	for _, q := range b.Questions {
		if !seen[q.Topic] {
			topics, seen[q.Topic] = append(topics, q.Topic), true
		}
	}
	return topics
}

// Select returns the questions that are on any of the topics and serve the exam, which is one of [Exams].
// An entry of topics may name several, with commas. A name that is no topic of the bank may be a lesson's id or a word
// of the glossary. No topics means all topics, and no exam means both. It is an error if none are left.
func (b *Bank) Select(topics []string, exam string) ([]*Question, error) {
	if exam != "" && !slices.Contains(Exams(), exam) {
		return nil, fmt.Errorf("there is no exam %s; use %s", yamlfile.Quote(exam), strings.Join(Exams(), " or "))
	}
	wanted, err := b.topicKeys(topics)
	if err != nil {
		return nil, err
	}
	selected := slices.DeleteFunc(slices.Clone(b.Questions), func(q *Question) bool {
		return len(wanted) > 0 && !wanted[topicKey(q.Topic)] || exam != "" && !slices.Contains(q.Exams, exam)
	})
	if len(selected) == 0 {
		return nil, fmt.Errorf("none of these questions is for %s; leave out the exam, or choose another topic", exam)
	}
	return selected, nil
}

// topicKeys returns the keys of some topics. Commas separate topics, unless they are part of one's name.
func (b *Bank) topicKeys(entries []string) (map[string]bool, error) {
	known, wanted := map[string]bool{}, map[string]bool{}
	for _, topic := range b.Topics() {
		known[topicKey(topic)] = true
	}
	for _, entry := range entries {
		names := []string{entry}
		if !known[topicKey(entry)] {
			names = strings.Split(strings.Trim(entry, ", "), ",")
		}
		for _, name := range names {
			topics := []string{name}
			if !known[topicKey(name)] {
				meant, err := b.topicsMeant(name, known)
				if err != nil {
					return nil, err
				}
				topics = meant
			}
			for _, topic := range topics {
				wanted[topicKey(topic)] = true
			}
		}
	}
	return wanted, nil
}

// topicsMeant returns those of the bank's topics that a lesson's id or a word of the glossary stands for.
func (b *Bank) topicsMeant(name string, known map[string]bool) ([]string, error) {
	index, err := glossary.LoadIndex()
	if err != nil {
		return nil, err
	}
	inBank := func(name string) []string {
		return slices.DeleteFunc(slices.Clone(index.Topics(name)), func(topic string) bool { return !known[topic] })
	}
	if topics := inBank(name); len(topics) > 0 {
		return topics, nil
	}
	fix := suggest.Fix(name, b.Topics())
	if nearest := index.Nearest(name); suggest.Closest(name, b.Topics()) == "" && len(nearest) > 0 && len(inBank(nearest[0])) > 0 {
		fix = "did you mean " + nearest[0] + "?"
	}
	return nil, fmt.Errorf("there is no topic %s; %s (quiz stats lists them all)", yamlfile.Quote(name), fix)
}

// topicKey lets "Service Bus" be typed as service-bus.
func topicKey(topic string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(topic, func(r rune) bool { return r == ' ' || r == '-' || r == '_' }), "-"))
}
