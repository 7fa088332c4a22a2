package story_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
)

const sec = time.Second

// script writes out the events of one message, m, which the external client app sends to q and receives from it.
type script struct {
	writtenEvents
	queue    model.EntityDefinition
	session  string
	state    model.State
	delivery int
}

func newScript(service model.Service, change func(*model.EntityDefinition)) *script {
	s := &script{queue: model.EntityDefinition{ID: 1, Entity: model.Entity{Name: "q", Service: service}}}
	s.announce(model.EventStart, model.Definition{Run: &model.RunDefinition{Until: model.Never}})
	if service == model.ServiceBus {
		s.queue.ReceiveSettings = model.ReceiveSettings{LockDuration: 30 * sec, MaxDeliveryCount: 10}
	}
	if change != nil {
		change(&s.queue)
	}
	if s.queue.RequiresSession {
		s.session = "a"
	}
	s.announce(model.EventEntity, model.Definition{Entity: &s.queue})
	deadLetters := model.Entity{Name: "q/$deadletterqueue", Kind: model.DeadLetterEntity, Parent: "q"}
	s.announce(model.EventEntity, model.Definition{Entity: &model.EntityDefinition{ID: 2, Entity: deadLetters}})
	s.announce(model.EventClient, model.Definition{Client: &model.ClientDefinition{ID: 1, Name: "app", Instance: 1}})
	return s
}

func (s *script) announce(kind model.EventKind, definition model.Definition) {
	s.events = append(s.events, model.Event{At: s.end, Kind: kind, Definition: &definition})
}

// add fills in what all the events have in common.
func (s *script) add(at time.Duration, e model.Event) {
	e.At, e.Age, e.Offer, e.Message, e.Session, e.Delivery = at, at, 1, "m", s.session, s.delivery
	if e.Entity == "" {
		e.Entity, e.EntityID = "q", 1
	}
	if e.Producer == "" {
		e.Consumer, e.Instance = "app", 1
	}
	s.events, s.end = append(s.events, e), at
}

func (s *script) move(at time.Duration, kind model.EventKind, cause model.Cause, to model.State) {
	s.add(at, model.Event{Kind: kind, Cause: cause, From: s.state, To: to})
	s.state = to
}

func (s *script) send(timeToLive time.Duration) {
	s.add(0, model.Event{Kind: model.EventOffer, Producer: "app", Fields: &filter.Message{TimeToLive: timeToLive}})
	s.add(0, model.Event{Kind: model.EventEnqueue, Producer: "app", To: model.Available})
	s.add(0, model.Event{Kind: model.EventAcknowledge, Producer: "app"})
	s.state = model.Available
}

// hold delivers or renews the message for 30s.
func (s *script) hold(at time.Duration, kind model.EventKind) {
	to := model.Locked
	if s.queue.Service == model.Storage {
		to = model.Hidden
	}
	s.add(at, model.Event{Kind: kind, From: s.state, To: to, Until: at + 30*sec})
	s.state = to
}

func (s *script) deliver(at time.Duration, count int) {
	s.delivery = count
	s.hold(at, model.EventDeliver)
}

func (s *script) release(at time.Duration, cause model.Cause) {
	s.move(at, model.EventRelease, cause, model.Available)
}

func (s *script) complete(at time.Duration) { s.move(at, model.EventComplete, model.None, model.Gone) }

func (s *script) lockLost(at time.Duration, op model.Operation, count int) {
	s.delivery = count
	s.add(at, model.Event{Kind: model.EventLockLost, Operation: op})
}

type externalCase struct {
	name       string
	service    model.Service
	change     func(*model.EntityDefinition)
	timeToLive time.Duration
	play       func(s *script)
	says       []string // in this order
	cures      []model.Override
}

func requireSession(q *model.EntityDefinition) { q.RequiresSession = true }

var externalCases = []externalCase{
	{name: "SB-LOCK-3 a completed message is done", play: func(s *script) {
		s.deliver(5*sec, 1)
		s.hold(20*sec, model.EventRenew)
		s.complete(25 * sec)
	}, says: []string{"m: done", "5s It has waited 5s in q app receives it. It is locked until 35s (lockDuration is 30s)",
		"20s app renews the lock, until 50s 25s app completes it", "Done once, 25s after it was sent."}},

	{name: "SB-RECV-2 receive-and-delete", play: func(s *script) {
		s.move(0, model.EventDeliver, model.None, model.Taken)
		s.complete(0)
	}, says: []string{"m: done", "the broker removes it now Done once, as soon as it was sent."}},

	{name: "SB-LOCK-8 a late settlement", play: func(s *script) {
		s.deliver(0, 1)
		s.release(30*sec, model.LockExpired)
		s.deliver(30*sec, 2)
		s.complete(31 * sec)
		s.lockLost(45*sec, model.OpComplete, 1)
	}, says: []string{"m: delivered again", "30s The lock expires before app has settled it", "delivery 2 of 10",
		"45s app cannot complete delivery 1", "MessageLockLost", "45s after receiving it, which was too late"},
		cures: []model.Override{{Path: "queues.q.lockDuration", Value: "1m"}}},

	{name: "SB-CFG-1 no lock is long enough", play: func(s *script) {
		s.deliver(0, 1)
		s.release(30*sec, model.LockExpired)
		s.lockLost(400*sec, model.OpComplete, 1)
	}, says: []string{"m: stuck", "app cannot complete it", "still waiting", "a lock must be renewed before it expires"}},

	{name: "SB-LOCK-8 a second settlement is not a late one", play: func(s *script) {
		s.deliver(0, 1)
		s.complete(sec)
		s.add(sec, model.Event{Kind: model.EventLetGo})
		s.lockLost(50*sec, model.OpAbandon, 1)
	}, says: []string{"app cannot abandon it: that delivery is settled already Done once, 1s after it was sent. Microsoft"}},

	{name: "SB-DC-5 abandons use up the deliveries", play: func(s *script) {
		for i := range 10 {
			s.deliver(time.Duration(i)*sec, i+1)
			s.release(time.Duration(i+1)*sec, model.Abandoned)
		}
		s.move(10*sec, model.EventDeadLetter, model.MaxDeliveryCountExceeded, model.Gone)
		s.add(10*sec, model.Event{Kind: model.EventEnqueue, Entity: "q/$deadletterqueue", EntityID: 2, To: model.Available})
	}, says: []string{"m: dead-lettered", "app abandons it. There is no back-off", "The next 8 deliveries go the same way",
		"delivery 10 of 10", "maxDeliveryCount is 10", "Its 10 deliveries took 10s", "until someone receives it"}},

	{name: "SB-TTL-2 the message's own time to live", timeToLive: 10 * sec, play: func(s *script) {
		s.deliver(0, 1)
		s.release(20*sec, model.Abandoned)
		s.move(20*sec, model.EventExpire, model.None, model.Gone)
	}, says: []string{"m: expired", "(timeToLive is 10s). A locked message does not expire until its lock ends"},
		cures: []model.Override{{Path: "queues.q.deadLetteringOnMessageExpiration", Value: "true"}}},

	{name: "SB-TTL-2 the queue's time to live", change: func(q *model.EntityDefinition) { q.DefaultMessageTimeToLive = 10 * sec },
		play: func(s *script) {
			s.add(15*sec, model.Event{Kind: model.EventCall, Operation: model.OpReceive})
			s.move(15*sec, model.EventExpire, model.None, model.Gone)
		}, says: []string{"It has waited 15s in q It is dropped", "(defaultMessageTimeToLive is 10s). That was at 10s"},
		cures: []model.Override{
			{Path: "queues.q.defaultMessageTimeToLive", Value: "never"},
			{Path: "queues.q.deadLetteringOnMessageExpiration", Value: "true"},
		}},

	{name: "SB-SESS-7 a session is closed", change: requireSession, play: func(s *script) {
		s.deliver(0, 1)
		s.release(2*sec, model.SessionClosed)
		s.deliver(2*sec, 1)
		s.release(3*sec, model.ConnectionLost)
		s.deliver(3*sec, 1)
		s.release(33*sec, model.LockExpired)
		s.lockLost(40*sec, model.OpComplete, 1)
	}, says: []string{"All of session a is locked to app until 30s", "app closes the session", "count does not rise",
		"3s app's connection closes", "33s The session's lock expires before app has settled it", "SessionLockLost"}},

	{name: "SB-DEF-1 a deferred message stays", play: func(s *script) {
		s.deliver(0, 1)
		s.move(sec, model.EventDefer, model.None, model.Deferred)
	}, says: []string{"m: stuck", "app defers it", "It never comes back by itself"}},

	{name: "SQ-POP-2 a later Get replaces the receipt", service: model.Storage, play: func(s *script) {
		s.deliver(0, 1)
		s.release(30*sec, model.VisibilityEnded)
		s.deliver(30*sec, 2)
		s.lockLost(40*sec, model.OpDeleteMessage, 1)
		s.delivery = 2
		s.complete(41 * sec)
	}, says: []string{"It is hidden until 30s (the Get asked for a visibility timeout of 30s)", "30s Its visibility timeout expires",
		"dequeue count 2", "a later Get has replaced its pop receipt", "41s app deletes it", "Done once, 41s after",
		"only an Update"}},

	{name: "SQ-POP-3 a late Delete works", service: model.Storage, play: func(s *script) {
		s.deliver(0, 1)
		s.release(30*sec, model.VisibilityEnded)
		s.complete(50 * sec)
	}, says: []string{"m: done", "a pop receipt stays good until the next Get"}},

	{name: "SQ-VIS-3 Storage has no limit on releases", service: model.Storage, play: func(s *script) {
		for i := range 3 {
			s.deliver(0, i+1)
			s.release(0, model.Updated)
		}
	}, says: []string{"app makes it visible at once, with an Update of 0s", "Storage sets no limit on that"}},

	{name: "SQ-POP-6 the receipt from a Put updates it", service: model.Storage, play: func(s *script) { s.hold(0, model.EventRenew) },
		says: []string{"app hides it until 30s, with the pop receipt from its Put", "it is still hidden"}},

	{name: "its queue is deleted, and made again", play: func(s *script) {
		s.deliver(0, 1)
		s.move(5*sec, model.EventLose, model.MessagingEntityNotFound, model.Gone)
		s.events = append(s.events, model.Event{At: 5 * sec, Kind: model.EventEntityDelete, Entity: "q", EntityID: 1})
		s.announce(model.EventEntity, model.Definition{Entity: &model.EntityDefinition{ID: 3, Entity: s.queue.Entity}})
		s.lockLost(6*sec, model.OpComplete, 1)
	}, says: []string{"m: lost", "5s q is deleted, with every message in it", "app cannot complete it: q is deleted",
		"Lost. Deleting"}},

	{name: "nobody receives", play: func(s *script) { s.end = time.Hour },
		says: []string{"m: still waiting", "It waits in q, which nobody has received from."}},
}

func (c *externalCase) source() []sim.Source {
	s := newScript(c.service, c.change)
	s.send(c.timeToLive)
	c.play(s)
	return []sim.Source{&unseekable{Source: s}}
}

func TestExternalClients(t *testing.T) {
	for _, c := range externalCases {
		t.Run(c.name, func(t *testing.T) {
			chapter, err := story.TellFrom(t.Context(), c.source(), "m")
			require.NoError(t, err)
			told := write(t, 0, chapter)
			requireInOrder(t, told, c.says...)
			assert.NotRegexp(t, `handler|app 1|consumer reads|\(mode\)|maxAutoLock|visibilityTimeout|In :`, told)
			var set []model.Override
			for _, cure := range chapter.Stories[0].Cures {
				set = append(set, cure.Set...)
			}
			assert.Equal(t, c.cures, set)

			picked, err := story.PickFrom(t.Context(), c.source())
			require.NoError(t, err)
			require.Len(t, picked, 1)
			assert.Equal(t, chapter.Stories, picked[0].Stories)
		})
	}
}

func TestNoRefusalOfAnExternalSenderNamesItsSettings(t *testing.T) {
	for _, service := range []model.Service{model.ServiceBus, model.Storage} {
		for cause := range model.ReplyLost {
			s := newScript(service, nil)
			s.add(0, model.Event{Kind: model.EventOffer, Producer: "app", Size: 60 * model.KB})
			s.add(sec, model.Event{Kind: model.EventSendFail, Producer: "app", Cause: cause + 1})
			chapter, err := story.TellFrom(t.Context(), []sim.Source{s}, "m")
			require.NoError(t, err)
			told := write(t, 0, chapter)
			if cause+1 == model.ServiceTimeout || cause+1 == model.ReplyLost {
				requireInOrder(t, told, "m: send failed", "app gets no answer")
			} else {
				requireInOrder(t, told, "m: send failed", "It is rejected: ")
			}
			assert.NotRegexp(t, `access\)|delay|batchSize|encoding\)|clientRetryOptions`, told)
			for _, cure := range chapter.Stories[0].Cures {
				assert.NotContains(t, fmt.Sprint(cure.Set), "app")
			}
		}
	}
}
