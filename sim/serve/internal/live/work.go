package live

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/ledger"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/address"
)

// ShowID says by which id a client is shown a Storage message that it has just put or got, so that a report can name it.
// For a Put, call it before EndSend: the history then knows the message by that id too.
func (l *Service) ShowID(in model.EntityID, m message.ID, id string) {
	if l.Messages.Find(m) == nil || l.Messages.SetMessageID(m, id) || l.Messages.MessageID(m) == id {
		return
	}
	l.Flush(l.read)
	l.ledger.AddAlias(in, m, id)
}

// NameRefused names the message in the records of a Storage call that has just been refused for its pop receipt. The
// service has only the receipt, and the message may be gone.
func (l *Service) NameRefused(in model.EntityID, id string) {
	for _, m := range l.ledger.FindReceived(strings.ToLower(id)) {
		for i, r := range l.Log.Records {
			if m.EntityID == in && r.Entity == in && r.Cause == model.MessageNotFound && r.Message == 0 {
				l.Log.SetDetail(i, history.Detail{Reported: &m.Reported})
			}
		}
	}
}

// ReportDone records that a real client has finished the work of a message that it has received. Entity may be "".
func (l *Service) ReportDone(entity, id string) error {
	l.Flush(l.read)
	m, err := l.findReceived(entity, id)
	if err != nil {
		return err
	}
	r := l.Log.AddDetailed(l.Now(), model.EventWorkDone, m.EntityID, history.Detail{Reported: &m.Reported})
	r.Client, r.Delivery, r.Span = m.Client, m.Delivery, l.Now()-m.DeliveredAt
	return nil
}

func (l *Service) findReceived(entity, id string) (*ledger.Received, error) {
	if id == "" {
		return nil, errors.New("the report has no message id")
	}
	found, shown := l.ledger.FindReceived(id), strconv.Quote(text.Truncate(id, model.MaxIDLength))
	if len(found) == 0 {
		return nil, fmt.Errorf("no client has received a message with the id %s; report the MessageId that the SDK shows "+
			"(of the messages that are gone, the last %s are remembered)", shown, text.Count(model.MaxAwaitedReports))
	}
	if entity != "" {
		name := address.Parse(entity).Entity
		named := slices.DeleteFunc(slices.Clone(found), func(m ledger.Received) bool { return !strings.EqualFold(m.Entity.Name, name) })
		if len(named) == 0 {
			return nil, fmt.Errorf("message %s was received from %s, and not from %q",
				shown, entitiesOf(found), text.Truncate(entity, model.MaxIDLength))
		}
		// An entity that was deleted and created again has the name too.
		found = named[len(named)-1:]
	}
	if len(found) == 1 {
		return &found[0], nil
	}
	awaited := slices.DeleteFunc(slices.Clone(found), func(m ledger.Received) bool { return !m.Awaited })
	if len(awaited) == 1 {
		return &awaited[0], nil
	}
	if !slices.ContainsFunc(found, func(m ledger.Received) bool { return m.Entity != found[0].Entity }) {
		return &found[len(found)-1], nil
	}
	return nil, fmt.Errorf(`message %s was received from %s; say which with "entity"`, shown, entitiesOf(found))
}

func entitiesOf(found []ledger.Received) string {
	const most = 3
	var names []string
	for _, m := range found[:min(len(found), most)] {
		names = append(names, m.Entity.Name)
	}
	if len(found) > most {
		names = append(names, text.Plural(len(found)-most, "other"))
	}
	return text.List(names, "and")
}

// RecordExit notes that the real program has ended by itself, and was not stopped.
func (l *Service) RecordExit() { l.Log.Add(l.Now(), model.EventExit, 0, 0) }

// FollowWork lets clients report their work. Call it straight after New.
func (l *Service) FollowWork() { l.ledger.FollowWork(l.Messages.MessageID) }
