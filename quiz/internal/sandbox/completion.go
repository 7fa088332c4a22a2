package sandbox

import (
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim/model"
)

// Completions returns the lines that complete the last word of a line.
func (s *Sandbox) Completions(line string) (lines []string) {
	cut := strings.LastIndexByte(line, ' ') + 1
	before, last := line[:cut], line[cut:]
	words, settings, err := split(before)
	if err != nil { // The last word is inside quotes.
		return nil
	}
	for _, choice := range s.world.choices(words, settings, last) {
		if len(choice) >= len(last) && strings.EqualFold(choice[:len(last)], last) && !slices.Contains(lines, before+choice) {
			lines = append(lines, before+choice)
		}
	}
	return lines
}

// choices lists what can follow some words and settings.
func (w *world) choices(words []word, settings []setting, last string) []string {
	switch {
	case len(words) == 0:
		return verbNames()
	case len(words) == 1 && words[0].is("create"), len(words) == 2 && words[0].is("help") && words[1].is("create"):
		return kindsOf("create")
	}
	v, args, err := findVerb(words)
	if err != nil {
		return nil
	}
	keys := v.keysFor(w, args)
	if name, _, hasValue := strings.Cut(last, "="); hasValue {
		k, _ := findKey(keys, name)
		var all []string
		for _, value := range w.valuesOf(k, v) {
			if strings.Contains(value, " ") {
				value = `"` + value + `"`
			}
			all = append(all, name+"="+value)
		}
		return all
	}
	switch optional := v.first == noArgument || v.first == aService && last != ""; {
	case len(args) == 0 && !optional:
		return append(w.arguments(v.first, last), kindsOf(v.name)...)
	case len(args) == 1 && v.name == "delete rule":
		return w.ruleNames(args[0].text)
	case len(args) == 1 && v.name == "move":
		return w.arguments(aDestination, last)
	}
	var all []string
	if len(args) == 0 {
		all = w.arguments(v.first, last)
	}
	for _, k := range keys {
		if !slices.ContainsFunc(settings, func(s setting) bool { return strings.EqualFold(s.key, k.Name) }) {
			all = append(all, k.Name+"=")
		}
	}
	return all
}

func (w *world) valuesOf(k key, v *verb) []string {
	switch {
	case k.Name == "as":
		return w.clientNames()
	case k.Name == "from" && v.name != "create client":
		return w.arguments(aSource, "/")
	case k.Name == "scope":
		return w.names(nil)
	case k.Name == "replyTo" || strings.HasPrefix(k.Name, "forward"):
		return w.arguments(aDestination, "")
	}
	return k.Values
}

func (w *world) arguments(kind argument, last string) (all []string) {
	ofKind := func(kinds ...model.EntityKind) []string {
		return w.names(func(e *model.EntityDefinition) bool { return slices.Contains(kinds, e.Kind) })
	}
	switch kind {
	case anEntity:
		return w.names(nil)
	case aDestination:
		return ofKind(model.QueueEntity, model.TopicEntity)
	case aSubscription:
		return ofKind(model.SubscriptionEntity)
	case aTopic:
		for _, name := range ofKind(model.TopicEntity) {
			all = append(all, name+"/")
		}
	case aSource:
		for _, name := range ofKind(model.QueueEntity, model.SubscriptionEntity) {
			all = append(all, name)
			// A dead-letter queue would make every name ambiguous, so it is offered only after a slash.
			if w.Entity(name+model.DeadLetterSuffix) != nil && (last == "/" || len(last) > len(name)) {
				all = append(all, name+"/dlq", name+model.DeadLetterSuffix)
			}
		}
	case aMessage, aHeldMessage:
		return w.numbers(kind == aHeldMessage, last)
	case aMessageOrEntity:
		return append(w.names(nil), w.numbers(false, last)...)
	case aClient:
		return w.clientNames()
	case aService:
		return serviceNames
	case aLanguage:
		return languages
	case aVerb:
		return verbNames()
	}
	return all
}

// numbers lists the first few messages whose numbers start as the last word does.
func (w *world) numbers(onlyHeld bool, last string) (all []string) {
	const most = 20
	mark := ""
	if strings.HasPrefix(last, "#") {
		mark = "#"
	}
	for i, m := range w.messages {
		isHeld := slices.ContainsFunc(m.deliveries, func(d *delivery) bool { return d.IsHeld() })
		if number := mark + strconv.Itoa(i+1); strings.HasPrefix(number, last) && (isHeld || !onlyHeld) && len(all) < most {
			all = append(all, number)
		}
	}
	return all
}
