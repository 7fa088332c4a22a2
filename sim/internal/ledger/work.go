package ledger

import (
	"strings"
	"time"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// A real client's report can come long after its message has gone. This file remembers the messages that real clients
// have had, by their ids. Report.go counts the reports.

// work is what is known of one message id in one entity. Messages that share an id are one: that is all that a report
// can name, and it makes a send that was retried one message, as it is for a simulated producer.
type work struct {
	history.Reported
	entity  *entity
	message message.ID // good while the offer there has this one's number
	aliases []string
	session *sessionOrder // nil: it has no sessionId

	client      model.ClientID // of the last delivery
	delivery    int32
	deliveredAt time.Duration

	done     bool  // it has been reported, or a simulated run of it has succeeded
	awaited  bool  // it has been delivered since its last report, and not dead-lettered
	plotted  bool  // its completion is in the series as a success
	removed  int32 // copies that were completed while it was not done
	poisoned int32 // copies that were deleted after a Put to the poison queue, while it was not done
	life     int   // of the program, at the last completion

	goneAt time.Duration
	list   *goneList // nil while the broker has it
}

type sessionOrder struct {
	order
	works int
}

// goneList has works whose copies have left the broker, the oldest first.
type goneList struct {
	container.List
	length int
}

type works struct {
	messageID func(message.ID) string
	all       container.Slab[work]
	links     container.Links
	// These are apart so that no number of quick messages can push out one that is still being worked on.
	goneDone, goneNotDone goneList
	entities              []*entity // those with real clients
	life                  int       // how often the real program has ended
	// poisonPuts counts real clients' Puts to the poison queue of each Storage queue, that no delete has followed yet.
	poisonPuts map[string]int
}

// FollowWork lets real clients report their work. Call it before the first Read. MessageID names a live message.
func (l *Ledger) FollowWork(messageID func(message.ID) string) {
	l.works = &works{messageID: messageID, poisonPuts: map[string]int{}}
}

func (l *Ledger) endProgram() {
	if l.works != nil {
		l.works.life++
	}
}

// followCopy takes every change of a copy's state.
func (l *Ledger) followCopy(r *history.Record, e *entity) {
	switch {
	case r.Kind == model.EventDeliver && l.isReal(r):
		l.deliverWork(r, e)
	case r.To == model.Gone && e.real != nil && l.offerOf(r) != nil:
		if id := e.real.works[l.works.messageID(r.Message)]; id != 0 {
			w := l.works.all.At(id)
			w.goneAt, w.awaited = r.At, w.awaited && r.Kind == model.EventComplete
			l.works.putInList(id)
		}
	}
}

// followPut takes every send that is acknowledged.
func (l *Ledger) followPut(r *history.Record) {
	if uint(r.Entity-1) >= uint(len(l.entities)) || !l.isReal(r) {
		return
	}
	e := l.entities[r.Entity-1]
	if name, isPoison := strings.CutSuffix(e.Name, model.PoisonSuffix); isPoison && e.Service == model.Storage {
		l.works.poisonPuts[name]++
	}
}

func (l *Ledger) deliverWork(r *history.Record, e *entity) {
	m := l.offerOf(r)
	if m == nil {
		return
	}
	id, w := l.workOf(r, e, m)
	l.works.takeFromList(id)
	if w.done { // A further report is of this message, and not of an earlier one with its id.
		w.Offer, w.OfferedAt, w.message = uint64(m.number), m.at, r.Message
	}
	w.client, w.delivery, w.deliveredAt, w.awaited = r.Client, r.Delivery, r.At, true
}

// workOf makes the work of a record's message, if there is none.
func (l *Ledger) workOf(r *history.Record, e *entity, m *offer) (uint32, *work) {
	ws, real := l.works, l.realClientsOf(r, e)
	name := ws.messageID(r.Message)
	if id := real.works[name]; id != 0 {
		return id, ws.all.At(id)
	}
	id, w := ws.all.New()
	ws.links.Ensure(id)
	*w = work{entity: e, message: r.Message, client: r.Client, deliveredAt: r.At}
	// The clone lets go of the message's bytes, which the id may be a part of.
	w.Offer, w.ID, w.OfferedAt = uint64(m.number), strings.Clone(name), m.at
	p := m.progress.in(r.Entity, &l.moreProgress)
	w.done = p.succeeded && p.begun
	if m.session != 0 {
		w.Session = strings.Clone(l.sessionName(m.session))
		if real.sessions[w.Session] == nil {
			real.sessions[w.Session] = new(sessionOrder)
		}
		w.session = real.sessions[w.Session]
		w.session.works++
	}
	real.works[w.ID] = id
	return id, w
}

// putInList puts a work at the end of the list that it belongs in, and forgets the oldest there if they are too many.
func (ws *works) putInList(id uint32) {
	ws.takeFromList(id)
	w := ws.all.At(id)
	w.list = &ws.goneNotDone
	if w.done {
		w.list = &ws.goneDone
	}
	ws.links.Push(&w.list.List, id)
	w.list.length++
	if w.list.length > model.MaxAwaitedReports {
		ws.forget(w.list.Head)
	}
}

func (ws *works) takeFromList(id uint32) {
	if w := ws.all.At(id); w.list != nil {
		ws.links.Remove(&w.list.List, id)
		w.list.length--
		w.list = nil
	}
}

func (ws *works) forget(id uint32) {
	ws.takeFromList(id)
	w := ws.all.At(id)
	real := w.entity.real
	delete(real.works, w.ID)
	for _, alias := range w.aliases {
		delete(real.works, alias)
	}
	if w.session != nil {
		w.session.works--
		if w.session.works == 0 {
			delete(real.sessions, w.Session)
		}
	}
	*w = work{}
	ws.all.Free(id)
}

// AddAlias lets a report name a message that a real client has just been given by another id.
func (l *Ledger) AddAlias(in model.EntityID, m message.ID, alias string) {
	real := l.entities[in-1].real
	if l.works == nil || real == nil || real.works[alias] != 0 {
		return
	}
	if id := real.works[l.works.messageID(m)]; id != 0 {
		w := l.works.all.At(id)
		w.aliases, real.works[alias] = append(w.aliases, alias), id
	}
}

// Received is a message that a real client has had from one entity.
type Received struct {
	history.Reported
	Entity      model.Entity
	EntityID    model.EntityID
	Client      model.ClientID
	Delivery    int32
	DeliveredAt time.Duration
	Awaited     bool // it has been delivered since its last report, and has not been dead-lettered
}

// FindReceived returns the messages with this id that real clients have had and that are remembered, one for each entity.
func (l *Ledger) FindReceived(id string) (found []Received) {
	if l.works == nil {
		return nil
	}
	for _, e := range l.works.entities {
		if i := e.real.works[id]; i != 0 {
			w := l.works.all.At(i)
			found = append(found, Received{w.Reported, e.Entity, e.real.entity, w.client, w.delivery, w.deliveredAt, w.awaited})
		}
	}
	return found
}
