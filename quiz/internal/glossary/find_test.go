package glossary

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"example.com/queuelab/scenarios/course"
)

func index(t *testing.T) *Index {
	t.Helper()
	x, err := LoadIndex()
	require.NoError(t, err)
	return x
}

func terms(entries []Entry) string {
	var all []string
	for _, e := range entries {
		all = append(all, e.Term)
	}
	return strings.Join(all, ", ")
}

func TestFindTakesTheWordsThatLearnersMeet(t *testing.T) {
	x := index(t)
	for want, typed := range map[string][]string{
		"dead-letter queue":       {"DLQs", "dead letter", "Dead-Lettering", "$DeadLetterQueue", "ＤＬＱ"},
		"renew":                   {"how to renew", "renew_message_lock"},
		"time to live":            {"ttl", "TimeToLive", "time-to-live", "What is the default TTL?", "TTLExpiredException"},
		"peek-lock":               {"peek-lock", "PeekLock", "peek lock", "PEEK_LOCK", "peek–lock", "Peek & Lock", "\ufeffpeek-lock\r"},
		"session":                 {"sessions", "SessionId", "session_id", "RequiresSession", "--enable-session"},
		"delivery count":          {"MaxDeliveryCount", "max-delivery-count", "maximum delivery count"},
		"lock":                    {"MessageLockLost", "MessageLockLostError", "MessageLockLostException", "locks", "lock-expiry"},
		"shared access signature": {"sas", "SAS token"},
		"FIFO":                    {"fifo", "first-in, first-out"},
		"message size":            {"message size", "max message size", "`message-size`", "256KB"},
		"complete":                {"CompleteMessageAsync()", "CompleteMessage", "completed"},
		"entity":                  {"entities"},
		"system properties":       {"system property"},
		"load leveling":           {"load levelling"},
		"peek, peek-lock":         {"peek vs peek-lock"},
		"":                        {"", "banana", "lock banana", "default", "?"},
	} {
		for _, words := range typed {
			assert.Equal(t, want, terms(x.Find(words)), words)
		}
	}
}

func TestEveryNameFindsItsEntry(t *testing.T) {
	x := index(t)
	for _, e := range all(t) {
		assert.Equal(t, e.Term, terms(x.Find(e.Term)))
		for _, name := range e.allNames() {
			assert.Contains(t, x.Find(name), e, name)
		}
	}
}

func TestEveryTopicFindsAnEntryAboutIt(t *testing.T) {
	x := index(t)
	for _, topic := range course.Topics() {
		found := x.named(topic)
		if assert.NotEmpty(t, found, topic) {
			assert.Contains(t, found[0].topics, topic)
		}
	}
}

func TestOtherWordsGetTheEntriesThatMentionThemOrTheNearest(t *testing.T) {
	x := index(t)
	assert.Equal(t, "AMQP", terms(x.Mentioning("Firewalls")))
	assert.Equal(t, "Event Grid", terms(x.Mentioning("413 status")))
	assert.Equal(t, "shared access signature", terms(x.Mentioning("เพิกถอน")))
	assert.Empty(t, x.Mentioning("?"))

	assert.Equal(t, []string{"session"}, x.Nearest("sesion"))
	assert.Equal(t, []string{"dead-letter queue"}, x.Nearest("dead leter"))
	assert.Equal(t, []string{"MessageLockLost"}, x.Nearest("MesageLockLost"))
	assert.Empty(t, x.Nearest("banana"))
}

func TestCompletionsAreFound(t *testing.T) {
	x := index(t)
	assert.Len(t, x.Complete(nil, ""), len(all(t)))
	assert.Contains(t, x.Complete(nil, "dl"), "dlq")
	assert.Contains(t, x.Complete(nil, "Vis"), "Visibility-timeout")
	assert.Equal(t, []string{"size"}, x.Complete([]string{"Message"}, "si"))
	for _, start := range strings.Split(" abcdefghijklmnopqrstuvwxyz", "") {
		for _, completion := range x.Complete(nil, strings.TrimSpace(start)) {
			assert.NotEmpty(t, x.Find(completion), completion)
		}
	}
}

func TestAnyWordsAreSafeToLookUp(t *testing.T) {
	x := index(t)
	rapid.Check(t, func(t *rapid.T) {
		typed := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-z$ -]{0,12}`)).Draw(t, "typed")
		assert.Equal(t, terms(x.Find(typed)), terms(x.Find(" "+typed+"\n")))
		for _, name := range x.Nearest(typed) {
			assert.NotEmpty(t, x.Find(name), name)
		}
	})
}
