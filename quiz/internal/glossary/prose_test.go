package glossary

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFirstUseFindsATermInTheFormsOfASentence(t *testing.T) {
	for _, c := range []struct{ term, prose, want string }{
		{"lock", "A clock blocks. It is Locked, and the lock expires.", "Locked"},
		{"lock", "Set lockDuration.", ""},
		{"lock duration", "Set `lockDuration=30s`.", "lockDuration"},
		{"lock duration", "Raise the lock\nduration.", "lock\nduration"},
		{"dead-letter queue", "There are two dead letters.", "dead letters"},
		{"dead-letter queue", "It is dead-lettered.", "dead-lettered"},
		{"entity", "An identity may use two entities.", "entities"},
		{"deferral", "It is deferred.", "deferred"},
		{"complete", "It is completely done, so try completing it.", "completing"},
		{"batch", "Send two batches.", "batches"},
		{"autoforwarding", "Use autoforwarding.", "autoforwarding"},
		{"peek", "Peek-lock is not peeking.", "peeking"},
		{"subscription", "Two Azure subscriptions pay for it.", ""},
		{"receive-and-delete", "You receive and delete it.", ""},
		{"receive-and-delete", "Use ReceiveAndDelete.", "ReceiveAndDelete"},
		{"ReplyTo", "They reply to it.", ""},
		{"action", "Take no action.", ""},
		{"event", "In that event, wait.", ""},
		{"FIFO", "Send an order.", ""},
		{"message size", "The message size is small.", ""},
	} {
		start, end, found := entry(t, c.term).FirstUse(c.prose)
		assert.Equal(t, c.want, c.prose[start:end], "%s in %q", c.term, c.prose)
		assert.Equal(t, c.want != "", found, "%s in %q", c.term, c.prose)
	}
}
