package sandbox

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// mostListed is how many messages an entity can have and still be looked into. A larger one is only counted.
const mostListed = 50

// State says what each queue, topic and subscription holds, in a row each. It is nil if there are none.
func (s *Sandbox) State() []text.Para { return s.world.state(s.world.list()) }

func (w *world) state(entities []*model.EntityDefinition) (rows []text.Para) {
	const widestName = 28
	width := 0
	for _, e := range entities {
		width = max(width, min(len(e.Name), widestName))
	}
	for _, e := range entities {
		name := text.Truncate(e.Name, widestName)
		lead := name + strings.Repeat(" ", width-text.Width(name)+3)
		rows = append(rows, text.Para{Text: fillRow(w.groupsOf(e), 76-text.Width(lead))}.After(lead, text.Strong))
	}
	return rows
}

// fillRow joins groups, and starts a new line rather than break one.
func fillRow(groups []string, width int) string {
	var lines []string
	for _, group := range groups {
		if last := len(lines) - 1; last >= 0 && text.Width(lines[last]+"   "+group) <= width {
			lines[last] += "   " + group
		} else {
			lines = append(lines, group)
		}
	}
	return strings.Join(lines, "\n")
}

// The groups of messages in a row, in order.
var groupNames = [...]string{
	model.Available: "waiting", model.Locked: "locked", model.Hidden: "invisible", model.Scheduled: "scheduled",
	model.Deferred: "deferred", expiredGroup: "expired",
}

const expiredGroup = model.Taken // No stored copy has this state.

func (w *world) groupsOf(e *model.EntityDefinition) (groups []string) {
	held := w.contentsOf(e)
	switch {
	case e.Kind == model.TopicEntity:
		groups = append(groups, "topic with "+text.Plural(len(w.subscriptionsOf(e.Name)), "subscription"))
	case e.ForwardTo != "":
		groups = append(groups, "forwards to "+e.ForwardTo)
	case held[model.Available] == "":
		held[model.Available] = "none"
	}
	for state, name := range groupNames {
		if model.State(state) == model.Scheduled && e.Service == model.Storage {
			name = "delayed"
		}
		if held[state] != "" {
			groups = append(groups, name+" "+held[state])
		}
	}
	groups = slices.Concat(groups, w.deadLettersOf(e), w.sessionsOf(e), w.receiversOf(e))
	if e.Kind == model.SubscriptionEntity && !w.hasOnlyDefaultRule(e.Name) {
		groups = append(groups, "rules "+cmp.Or(strings.Join(some(w.ruleNames(e.Name), 4), ", "), "none"))
	}
	return groups
}

// contentsOf writes an entity's messages, by group.
func (w *world) contentsOf(e *model.EntityDefinition) (held [len(groupNames)]string) {
	if census := w.Census(e.Name); census.Total() > mostListed {
		for state, count := range census {
			if count > 0 {
				held[state] = text.Plural(count, "message")
			}
		}
		return held
	}
	var grouped [len(groupNames)][]*sim.Message
	for _, m := range w.Contents(e.Name) {
		if w.isExpired(m) {
			m.State = expiredGroup
		}
		grouped[m.State] = append(grouped[m.State], m)
	}
	for state, messages := range grouped {
		held[state] = w.writeGroup(messages)
	}
	return held
}

// writeGroup names messages. Neighbours that have the same note share it: #1 #2 (30s) #3 (45s).
func (w *world) writeGroup(messages []*sim.Message) string {
	const mostWords = 12
	var words []string
	for rest := messages; len(rest) > 0; {
		note, run := w.noteOn(rest[0]), 1
		for run < len(rest) && w.noteOn(rest[run]) == note {
			run++
		}
		if words, rest = append(words, pieces(numbersOf(rest[:run]))...), rest[run:]; note != "" {
			words = append(words, "("+note+")")
		}
	}
	if len(words) > mostWords {
		return strings.Join(pieces(numbersOf(messages)), " ")
	}
	return strings.Join(words, " ")
}

func (w *world) noteOn(m *sim.Message) string {
	switch {
	case m.Entity.RequiresSession && m.State != model.Scheduled:
		return text.Truncate(m.Fields.Routed(filter.SessionID).Text(), 16)
	case m.State == model.Locked || m.State == model.Hidden:
		return w.holderAndTime(m.Holder, m.LockedUntil)
	case m.State == model.Scheduled && m.Entity.Service == model.Storage:
		return "until " + clock(m.LockedUntil)
	case m.State == model.Scheduled:
		return "for " + clock(m.EnqueuedAt)
	}
	return ""
}

// holderAndTime writes who has a lock, and how much of it is left: "alice, 30s".
func (w *world) holderAndTime(holder model.ClientID, until time.Duration) string {
	if name := w.clients[holder-1].name; name != you {
		return name + ", " + span(until-w.Now())
	}
	return span(until - w.Now())
}

func (w *world) deadLettersOf(e *model.EntityDefinition) (groups []string) {
	for _, side := range []struct{ suffix, name string }{
		{model.DeadLetterSuffix, "dead letters"}, {model.TransferDeadLetterSuffix, "transfer dead letters"},
	} {
		queue := w.Entity(e.Name + side.suffix)
		if queue == nil {
			continue
		}
		for state, held := range w.contentsOf(queue) {
			switch {
			case held == "":
			case model.State(state) == model.Available:
				groups = append(groups, side.name+" "+held)
			default:
				groups = append(groups, groupNames[state]+" "+side.name+" "+held)
			}
		}
		groups = append(groups, w.receiversOf(queue)...)
	}
	return groups
}

func (w *world) sessionsOf(e *model.EntityDefinition) (groups []string) {
	if !e.RequiresSession || w.Census(e.Name).Total() > mostListed {
		return nil
	}
	for _, s := range w.Sessions(e.Name) {
		var notes []string
		if s.Holder != 0 {
			notes = append(notes, w.holderAndTime(s.Holder, s.LockedUntil))
		}
		if s.State != "" {
			notes = append(notes, "state "+quote(text.Truncate(s.State, 20)))
		}
		groups = append(groups, "session "+text.Truncate(s.ID, 16)+" ("+strings.Join(notes, ", ")+")")
	}
	return some(groups, 4)
}

// receiversOf tells what the programs have open on an entity.
func (w *world) receiversOf(e *model.EntityDefinition) (groups []string) {
	for _, r := range w.waiting {
		if r.from.ID == e.ID {
			groups = append(groups, strings.Replace(r.client.subject("{wait|waits} until "), "You wait ", "you wait ", 1)+clock(r.until))
		}
	}
	for _, c := range w.clients {
		if buffered, size := c.Buffered(e.Name); size > 0 {
			name := "prefetch buffer "
			if c.name != you {
				name += "of " + c.name + " "
			}
			groups = append(groups, name+cmp.Or(strings.Join(pieces(numbersOf(buffered)), " "), "empty"))
		}
	}
	return some(groups, 4)
}
