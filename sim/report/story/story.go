// Package story tells what happened to one message, step by step, with the cause and the setting behind each step.
//
// A story is made from a run's events alone, and nothing is kept of the messages that are not followed. For a client
// that is not simulated there are no handler runs, so a message is done when that client reports its work, or in an entity
// with no reports when it completes it. Every string is plain text that is safe for a terminal.
package story

import (
	"time"

	"example.com/queuelab/sim/model"
)

// Chapter tells one message under each variant.
type Chapter struct {
	Message string // its id
	Heading string // "shop-3: lost in receive-and-delete"
	Stories []Story
}

// Story is the life of a message, of its copies, and of the messages that its handlers send.
type Story struct {
	Variants []string // those in which it goes exactly so
	Parts    []Part   // empty if the message is never sent
	Fates    []Fate   // worst first
	Ending   string   // what became of it, and then the text of each cure
	Cures    []Cure
	Links    []Link

	generalLink bool // no particular rule plays a part, so its link is a general one
}

// Cure is a change that ends the harm in a story. It fits the consumer's host and the service, and is sized for the
// traffic of the whole run.
type Cure struct {
	model.Cure
	Command string // a command line that tries it, which a caller who knows the scenario's file may fill in
}

// Part is a stretch of a story that follows one copy or one further message.
type Part struct {
	Title string // "" for the first
	Steps []Step
}

// Step is one thing that happened.
type Step struct {
	At   time.Duration
	Time string // At as text, or "" if it reads the same as the step before
	Text string
}

// Link is Microsoft's page for a rule that decided a story.
type Link struct {
	Title string
	URL   string
}
