package code

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/model"
)

// lifeOf makes one event for each word, a second apart.
func lifeOf(words string) (l life) {
	events := map[string]model.Event{
		"deliver": {Kind: model.EventDeliver}, "done": {Kind: model.EventWorkDone}, "complete": {Kind: model.EventComplete},
		"renew": {Kind: model.EventRenew}, "expire": {Kind: model.EventRelease, Cause: model.LockExpired},
		"abandon": {Kind: model.EventRelease, Cause: model.Abandoned},
		"give-up": {Kind: model.EventDeadLetter, Cause: model.MaxDeliveryCountExceeded},
	}
	for i, word := range strings.Fields(words) {
		e := events[word]
		e.At = time.Duration(i) * time.Second
		l = append(l, e)
	}
	return l
}

func TestWorkAndSettlement(t *testing.T) {
	for _, c := range []struct{ life, worked, removed string }{
		{"deliver renew done complete", "", ""},
		{"deliver expire deliver done complete", "", ""},
		{"", "Never received: a.", "Not completed: a."},
		{"done", "Never received: a.", "Not completed: a."},
		{"deliver", "No work was reported: a.", "Not completed: a."},
		{"done deliver complete", "Removed from the queue, but the work was never done: a.", "Completed before the work was done: a."},
		{"deliver complete done", "", "Completed before the work was done: a."},
		{"deliver done complete", "The work takes 2 s, but was reported sooner: a.", ""},
	} {
		var trial trial
		r := &record{lives: map[string]life{"a": lifeOf(c.life)}}
		trial.worked(r, "", []string{"a"}, 2*time.Second)
		trial.removed(r, "", model.ServiceBus, []string{"a"})
		assert.Equal(t, c.worked, trial.verdict.Goals[0].Why, c.life)
		assert.Equal(t, c.removed, trial.verdict.Goals[1].Why, c.life)
	}
}

func TestStoriesAreShort(t *testing.T) {
	var trial trial
	trial.tell(&record{lives: map[string]life{
		"a": lifeOf("deliver renew renew renew done complete"),
		"b": lifeOf(strings.Repeat("deliver abandon ", 9) + "deliver give-up"),
		"c": lifeOf("deliver renew done complete"),
		"d": lifeOf(strings.Repeat("deliver abandon deliver expire ", 50)),
	}}, model.ServiceBus, []string{"a", "b", "c", "d", "e"})
	assert.Equal(t, []string{
		"a and c: received, lock renewed, work done, completed.",
		"b: (received, abandoned) 9 times; received, dead-lettered by the broker (MaxDeliveryCountExceeded).",
		"d: received, abandoned; received, lock expired; ...; received, lock expired. Still in the queue.",
		"e: never received.",
	}, trial.verdict.Messages)
}
