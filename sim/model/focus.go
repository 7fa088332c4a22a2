package model

import (
	"maps"
	"slices"
)

// Focus says what the point of a scenario is. Every variant of a file has the same one, and any part may be empty.
// The variants that it names need not be among those that were selected.
type Focus struct {
	Problem, Fix string        // the names of two variants
	Figures      []FocusFigure // the most important first
	Event        FocusEvent
	// Finding is the file's own wording, a paragraph to an item. It is nil once an override has changed the scenario.
	Finding  [][]FindingPart
	Why, Try string // Markdown
}

// FocusFigure is a figure that shows the point.
type FocusFigure struct {
	Entity string // "": the whole variant. Some variants may lack the entity.
	Metric Metric
	Name   string // the file's own label, if it gives one
}

// Label names the figure in plain words.
func (f FocusFigure) Label() string {
	switch {
	case f.Name != "":
		return f.Name
	case f.Entity != "":
		return f.Metric.Label() + " in " + f.Entity
	}
	return f.Metric.Label()
}

// FindingPart is a piece of a file's own finding: a figure of a variant, or else text.
type FindingPart struct {
	Text    string
	Variant string // the variant that the part is about, if any. With no Text and no Figure, the part is its name.
	Figure  *FocusFigure
}

// FocusEvent names the kind of event that matters: an [EventKind], or a narrower kind. "" matches no event.
type FocusEvent string

var narrowEvents = map[FocusEvent]func(*Event) bool{
	"out-of-order":    func(e *Event) bool { return e.OutOfOrder },
	"processed-twice": func(e *Event) bool { return e.Repeat },
	"misrouted":       func(e *Event) bool { return e.Kind == EventReply && e.Cause == Misrouted },
	"unauthorized":    func(e *Event) bool { return e.Kind == EventCall && e.Cause.Unauthorized() },
	"throttled":       func(e *Event) bool { return e.Kind == EventCall && e.Cause.Throttled() },
}

// FocusEvents lists the kinds that a scenario can name.
func FocusEvents() []FocusEvent {
	all := slices.Sorted(maps.Keys(narrowEvents))
	for kind := range EventKindCount {
		if !kind.IsAnnouncement() {
			all = append(all, FocusEvent(kind.String()))
		}
	}
	return all
}

// Matches reports whether the event is of this kind.
func (k FocusEvent) Matches(e *Event) bool {
	if matches, ok := narrowEvents[k]; ok {
		return matches(e)
	}
	return string(k) == e.Kind.String()
}
