package story

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// sendLog tells a message's way from its sender into the broker.
type sendLog struct {
	run  *runStats
	msg  *messageLog
	root *copyLog // holds the lines of the send; it is a stored copy only while a topic keeps it until it is due

	offer      model.Event
	to         *topology.Entity
	client     string        // the producer or consumer
	name       string        // of the sender, in a sentence
	external   bool          // the sender is not simulated
	timeToLive time.Duration // as the sender set it; 0: not at all
	sentIn     *delivery     // of the parent message

	readyAt      time.Duration // when the sender could first have sent it; negative once the broker has heard of it
	retries      int
	retryLine    *line         // the latest
	stored       int           // copies that its sends have made in the destination
	lastStoredAt time.Duration // of a repeated send
	storedLate   bool          // only a retry stored it
	unanswered   bool          // it was sent again for lack of an answer
	rolledBack   bool
	dropped      bool                          // by the broker, which reported success
	tried        []*topology.Entity            // the subscriptions whose rules saw it
	matches      map[*topology.Entity][]string // the rules that selected it, by subscription
	rulesTried   int
	moreRules    *line // counts the rules that are not told
}

func newSendLog(m *messageLog, offer *model.Event) *sendLog {
	run, client := m.run, offer.Producer+offer.Consumer
	s := &sendLog{
		run: run, msg: m, root: &copyLog{timeline: timeline{lastOrder: new(int)}, run: run, msg: m},
		offer: *offer, to: run.EntityOf(offer), client: client, name: run.ClientName(offer), external: run.IsExternal(client),
		timeToLive: run.Producer(offer.Producer).Message.TimeToLive, readyAt: offer.At, matches: map[*topology.Entity][]string{},
	}
	if offer.Fields != nil {
		s.offer.Fields = offer.Fields.Clone()
		if s.external {
			s.timeToLive = offer.Fields.TimeToLive
		}
	}
	if m.parent != nil {
		s.findSendingRun(m.parent)
	}
	return s
}

// findSendingRun finds the run that sent the message, and with it the time to live.
func (s *sendLog) findSendingRun(parent *messageLog) {
	for _, d := range parent.held {
		if d.worker != topology.WorkerOf(&s.offer) || d.handleCase == nil || d.startedAt+d.work > s.offer.At {
			continue
		}
		for _, send := range d.handleCase.Send {
			if send.To != s.to.Name && !send.Reply {
				continue
			}
			s.sentIn, s.timeToLive = d, send.Message.TimeToLive
			if send.Copy && s.timeToLive == 0 {
				s.timeToLive = parent.send.timeToLive
			}
		}
	}
}

// options returns the sender's path in a scenario file, and its settings.
func (s *sendLog) options() (path string, client *model.Client) {
	if s.offer.Producer != "" {
		producer := s.run.Producer(s.client)
		return producer.Path(), &producer.Client
	}
	consumer := s.run.Consumer(s.client)
	return consumer.Path(), &consumer.Client
}

// settingNote names the settings behind a step, as " (mode)". An external client has none that we know.
func settingNote(external bool, settings string) string {
	if external {
		return ""
	}
	return " (" + settings + ")"
}

// observe takes an event of the send, or of a copy that is being forwarded. Its line goes to from.
func (s *sendLog) observe(from *copyLog, e *model.Event) {
	switch e.Kind {
	case model.EventOffer:
		s.tellOffer(e)
	case model.EventClaimCheck:
		s.msg.addPage(comparedPage)
		s.readyAt += e.Span
		from.add(e, "Its body is uploaded to a blob, which takes %s, and only a reference is sent (claimCheck)",
			topology.Span(e.Span))
	case model.EventAcknowledge:
		if s.dropped {
			s.root.add(e, "%s is told that the send succeeded", s.name)
		} else if s.retries > 0 {
			s.root.add(e, "This time %s is told that the send succeeded", s.name)
		}
	case model.EventSendFail:
		s.fail(e)
	case model.EventDuplicate:
		s.dropped = s.dropped || from == s.root
		from.add(e, "%s drops it: the same messageId came within the last %s (duplicateDetectionHistoryTimeWindow)",
			e.Entity, topology.Span(s.run.EntityOf(e).DuplicateDetectionHistoryTimeWindow))
	case model.EventFilter:
		s.tryRule(from, e)
	case model.EventUnmatched:
		s.dropped = s.dropped || from == s.root
		from.add(e, "No subscription takes it, so %s discards it", e.Entity)
	case model.EventPark:
		s.msg.delayed, s.root.state, s.root.dueAt, s.root.entity = true, model.Scheduled, e.Until, s.run.EntityOf(e)
		s.msg.addPage(sequencingPage)
		l := from.add(e, "It is scheduled for %s, and stays in the topic until then", units.FormatMoment(e.Until))
		l.note = "No rule has seen it yet"
	case model.EventUnpark:
		s.root.state = model.Gone
		if e.Cause == model.None {
			from.add(e, "It is due, and the topic now tries its subscriptions' rules")
		} else {
			from.add(e, "It leaves the topic before it is due: %s", topology.LossReason(e))
		}
	}
}

var notableFields = []struct {
	name string
	id   filter.Field
}{
	{"sessionId", filter.SessionID}, {"correlationId", filter.CorrelationID}, {"replyTo", filter.ReplyTo},
	{"replyToSessionId", filter.ReplyToSessionID}, {"contentType", filter.ContentType},
}

func (s *sendLog) tellOffer(e *model.Event) {
	format := "%s is sent to %s"
	switch {
	case s.to.Kind == model.DirectEntity:
		format = "%s is a direct call to %s, with no queue between"
	case s.to.Kind == model.TopicEntity:
		format = "%s is sent to the topic %s"
		s.msg.addPage(queuesPage)
	case s.to.Service == model.Storage:
		format = "%s is sent to the Storage queue %s"
	}
	l := s.root.add(e, format, e.Message, cmp.Or(s.to.Name, "an entity that does not exist"))
	var details []string
	if e.Size >= 32*model.KB { // near enough to a limit to matter
		details = append(details, "a body of "+text.Size(e.Size))
	}
	hasFields := false
	for _, field := range notableFields {
		if e.Fields != nil && !e.Fields.System[field.id].IsNull() {
			details, hasFields = append(details, field.name+" "+e.Fields.System[field.id].Text()), true
		}
	}
	if len(details) > 0 {
		l.text += ", with " + text.List(details, "and")
	}
	if s.to.Service == model.Storage && hasFields {
		l.text += " written in the body" // SQ-SIZE-6
	}
}

// reachBroker tells the time that a message spent with its producer, at the first event that shows that it has left.
func (s *sendLog) reachBroker(e *model.Event) {
	if s.readyAt < 0 {
		return
	}
	spent := e.At - s.readyAt
	s.readyAt = -1
	if s.offer.Producer == "" || s.external || spent <= s.run.noticeable(s.to) || isUnanswered(e) {
		return
	}
	why := s.client + " had to hold back or repeat its calls (clientRetryOptions)"
	if limit := s.run.Producer(s.client).MaxConcurrentSends; limit > 0 {
		why = fmt.Sprintf("it waited its turn behind %s's earlier sends (maxConcurrentSends is %d)", s.client, limit)
	}
	s.msg.waited += spent
	s.root.addPlain(e.At, "It has taken "+topology.Span(spent)+" to reach the broker: "+why)
}

func isUnanswered(e *model.Event) bool {
	return e.Cause == model.ReplyLost || e.Cause == model.ServiceTimeout || e.Cause == model.ConnectionLost
}

func isSend(op model.Operation) bool {
	return op == model.OpSend || op == model.OpPutMessage || op == model.OpCommit
}

func (s *sendLog) fail(e *model.Event) {
	switch {
	case e.Cause == model.RolledBack:
		s.rolledBack = true
		s.root.add(e, "Its transaction is rolled back, so nobody ever sees it%s", settingNote(s.external, "transaction"))
	case e.Cause == model.Crashed:
		s.root.add(e, "%s crashes before it gets the answer to the send", s.name)
	case s.retries > 0:
		s.root.add(e, "%s gives up after %s (maxRetries): %s", s.name, text.Plural(s.retries+1, "attempt"), s.whyRefused(e))
	case isUnanswered(e):
		s.root.add(e, "%s gets no answer, and cannot know whether it was stored: %s", s.name, s.whyRefused(e))
	default:
		s.root.add(e, "It is rejected: %s", s.whyRefused(e))
	}
}

// laterRetries stands for all retries of a call after the first.
const laterRetries = "This repeats until attempt %d, at %s"

func (s *sendLog) retry(e *model.Event) {
	s.retries++
	s.unanswered = s.unanswered || isUnanswered(e)
	again := units.FormatMoment(e.Until)
	switch {
	case s.retries > 2 && s.root.repeats(s.retryLine, e):
		s.retryLine.text, s.retryLine.note = fmt.Sprintf(laterRetries, s.retries+1, again), ""
	case isUnanswered(e):
		why := "No answer has come (tryTimeout)"
		if e.Cause == model.ConnectionLost { // SB-CONN-1
			why = "The connection breaks before the answer comes"
		}
		s.retryLine = s.root.add(e, "%s, so %s cannot know whether it was stored", why, s.run.ClientName(e))
		s.retryLine.note = "It will send it again at " + again
	default:
		if e.Cause.Throttled() {
			s.msg.addPage(throttlingPageFor(e.Cause))
		}
		s.retryLine = s.root.add(e, "The send is rejected: %s", s.run.whyCallFailed(e.Cause))
		s.retryLine.note = fmt.Sprintf("%s will try again at %s (clientRetryOptions)", s.run.ClientName(e), again)
	}
}

// store tells an enqueue that a send has caused, where that is news. It may be in the destination, or further on.
func (s *sendLog) store(c *copyLog, inDestination bool, e *model.Event) {
	if inDestination {
		s.stored++
	}
	s.storedLate = s.storedLate || s.retries > 0 && len(s.msg.copies) == 1
	if c.entity.Kind == model.SubscriptionEntity && s.retries > 0 || inDestination && s.stored > 1 {
		s.noteSecondCopy(c)
	}
	switch {
	case !inDestination:
	case s.stored > 1:
		s.root.add(e, "%s stores it again, as a separate message", e.Entity)
	case (s.retries > 0 || s.mayGetNoAnswer()) && e.To != model.Scheduled:
		s.root.add(e, "%s stores it", e.Entity)
	}
}

func (s *sendLog) mayGetNoAnswer() bool {
	return slices.ContainsFunc(s.run.Faults, func(f model.Fault) bool {
		return (f.Kind == model.LoseReplies || f.Kind == model.Disconnect) && f.Target == s.client
	})
}

func (s *sendLog) noteSecondCopy(c *copyLog) {
	isEarlier := func(other *copyLog) bool { return other != c && other.rule == c.rule }
	if !slices.ContainsFunc(s.msg.copiesIn[c.entity], isEarlier) {
		return
	}
	s.lastStoredAt = c.enqueuedAt
	const head = "The retry stored a second copy. "
	why := remarkOf(duplicatesPage, head+"Duplicate detection drops such a repeat if it comes within its window.",
		problemIn(sendRepeated, c.entity))
	if c.entity.Service == model.Storage {
		why = remarkOf(comparedPage, head+"Storage queues have no duplicate detection, so the handler must be safe to repeat.")
	} else if s.to.RequiresDuplicateDetection {
		why.text = "It was sent again after duplicate detection had forgotten its messageId (duplicateDetectionHistoryTimeWindow is " +
			topology.Span(s.to.DuplicateDetectionHistoryTimeWindow) + ")."
	}
	c.secondCopy = why
}
