package servicebus

import (
	"maps"
	"time"
	"unicode/utf8"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// Settle ends a lock. With OpRenewLock it makes the lock last its whole duration from now, and returns its end (SB-LOCK-9).
func (e *Entity) Settle(s *message.Settlement) (lockedUntil time.Duration, _ model.Cause) {
	var checked settlement
	if status := e.checkSettlement(s, &checked); status != model.None {
		return 0, status
	}
	lockedUntil = checked.apply(e)
	e.ns.serve()
	return lockedUntil, model.None
}

// settlement is one that has been checked.
type settlement struct {
	id       uint32
	how      model.Operation
	replaced bool
	copy     *messageCopy
	edited   *filter.Message // nil: no change

	reason, description string
}

func (e *Entity) checkSettlement(s *message.Settlement, checked *settlement) model.Cause {
	var allowed bool
	switch s.How {
	case model.OpComplete, model.OpAbandon, model.OpDefer, model.OpRelease:
		allowed = true
	case model.OpDeadLetter:
		allowed = !e.kind.IsDeadLetterQueue() // SB-DLQ-3
	case model.OpRenewLock:
		allowed = !e.RequiresSession // SB-SESS-4
	}
	if !allowed {
		return model.InvalidOperation
	}
	c, status := e.lockedCopy(s.Delivery.Token)
	checked.id, checked.how, checked.replaced, checked.copy = s.Delivery.Token.Copy, s.How, s.Replaced, c
	if status == model.None && len(s.Properties)+len(s.Reason)+len(s.Description) > 0 {
		status = checked.edit(e.ns, s)
	}
	return status
}

// edit works out the copy's new properties (SB-LOCK-6, SB-DLQ-11).
func (checked *settlement) edit(ns *Namespace, s *message.Settlement) model.Cause {
	if s.How == model.OpComplete || s.How == model.OpRenewLock {
		return model.None
	}
	if max(utf8.RuneCountInString(s.Reason), utf8.RuneCountInString(s.Description)) > model.MaxDeadLetterText {
		return model.InvalidOperation
	}
	fields := ns.cloneFields(checked.copy.message, ns.edited(checked.copy))
	setProperties(fields, s.Properties...)
	if len(s.Encodings) > 0 {
		encodings := maps.Clone(s.Encodings)
		for _, p := range fields.User {
			if earlier, has := fields.Encodings[p.Name]; has && encodings[p.Name] == "" {
				encodings[p.Name] = earlier
			}
		}
		fields.Encodings = encodings
	}
	if s.How == model.OpDeadLetter && s.Reason != "" {
		setProperties(fields, filter.Property{Name: model.DeadLetterReasonProperty, Value: filter.String(s.Reason)})
	}
	if s.How == model.OpDeadLetter && s.Description != "" {
		setProperties(fields, filter.Property{Name: model.DeadLetterDescriptionProperty, Value: filter.String(s.Description)})
	}
	switch {
	case model.PropertiesSize(fields.User) > model.MaxHeaderSize:
		return model.MessageSizeExceeded // SB-LIM-1
	case ns.OutOfMemory():
		return model.QuotaExceeded
	}
	checked.edited, checked.reason, checked.description = fields, s.Reason, s.Description
	return model.None
}

func (checked *settlement) apply(e *Entity) (lockedUntil time.Duration) {
	ns, id, c := e.ns, checked.id, checked.copy
	if checked.edited != nil {
		ns.setEdit(c, checked.edited)
	}
	switch checked.how {
	case model.OpComplete:
		ns.unlock(id, c)
		kind := model.EventComplete
		if checked.replaced {
			kind = model.EventReplace
		}
		e.remove(kind, model.None, id, c)
	case model.OpAbandon, model.OpRelease:
		session, expired, cause := c.session, c.expiresAt <= ns.now, model.Abandoned
		if checked.how == model.OpRelease {
			cause = model.Released
		}
		e.release(id, c, cause)
		if expired && session != 0 {
			ns.sessions.At(session).expireAll()
		}
	case model.OpDeadLetter:
		ns.unlock(id, c)
		record := len(ns.log.Records) // The next one is the dead-lettering.
		e.deadLetter(id, c, model.DeadLetteredByHandler)
		if checked.reason != "" || checked.description != "" {
			ns.log.SetDetail(record, history.Detail{Reason: checked.reason, Description: checked.description})
		}
	case model.OpDefer:
		ns.unlock(id, c)
		ns.move(model.EventDefer, id, c, model.Deferred)
		if !e.kind.IsDeadLetterQueue() { // SB-DC-6
			c.pastDeliveries++ // SB-DC-3
		}
		e.addDeferred(id, c)
	case model.OpRenewLock:
		c.lockedUntil = engine.Add(ns.now, e.LockDuration)
		ns.setLockDeadline(c.lockedUntil, c.serial, id)
		ns.move(model.EventRenew, id, c, model.Locked).Until = c.lockedUntil
		return c.lockedUntil
	}
	return 0
}
