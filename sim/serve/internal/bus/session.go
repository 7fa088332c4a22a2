package bus

import (
	"strings"
	"time"

	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

const (
	sessionFilterKey = "com.microsoft:session-filter"
	// defaultAcceptWait is how long Azure waits for a free session, if the link does not say (SB-SESS-5).
	defaultAcceptWait = 65 * time.Second
)

// sessionAccept is a receiver that waits for a session. Its attach is answered only then. It implements [message.Listener].
type sessionAccept struct {
	*receiver
	descriptor codec.Value // of the filter's value, if the client gave it one
}

// acceptSession takes the filter's value: a session's id, or null for the next free one.
func (r *receiver) acceptSession(wanted codec.Value) {
	descriptor, id := wanted.Described()
	switch accept := (sessionAccept{r, descriptor}); id.Type() {
	case codec.StringType:
		r.conn.client.AcceptSession(r.entity.ID, strings.Clone(id.Text()), accept)
	case codec.NullType:
		r.link = r.conn.client.AcceptNextSession(r.entity.ID, r.acceptWait(), accept)
	default:
		r.Detach(amqp.Errorf(argumentError, "The session filter is neither a string nor null."))
	}
}

// acceptWait ends a little early, because the client's own deadline is about as long.
func (r *receiver) acceptWait() time.Duration {
	wait, given := timeoutOf(r.Link)
	if !given {
		return defaultAcceptWait
	}
	return wait - min(wait/10, 100*time.Millisecond)
}

func (a sessionAccept) Accepted(lock message.SessionLock) { a.session = lock }

func (a sessionAccept) Answered(status model.Cause) {
	a.conn.service.Later(func() {
		if a.IsDetached() {
			return
		}
		if a.conn.losesReply(model.OpAcceptSession) { // The session is held until its lock or its link ends.
			a.conn.client.RecordLostReply(a.entity.ID, model.OpAcceptSession, nil)
			a.conn.afterSilence(func() { a.Detach(errReplyLost) })
			return
		}
		if status != model.None {
			a.Detach(a.refusal(model.OpAcceptSession, status))
			return
		}
		// Each SDK reads the id only in the form in which it wrote it.
		id := codec.String(a.session.ID)
		if a.descriptor != "" {
			id = codec.DescribeBy(a.descriptor, id)
		}
		for _, key := range a.sessionKeys() {
			a.conn.sessions[key] = a.receiver
		}
		lockedUntil := codec.Long(ticksOf(a.conn.service.Date(a.session.LockedUntil)))
		a.attach(amqp.Acceptance{
			Filter:     codec.Map(codec.Symbol(sessionFilterKey), id),
			Properties: codec.Map(codec.Symbol("com.microsoft:locked-until-utc"), lockedUntil),
		})
	})
}

// watchSessionLock detaches the link when its session's lock ends, even if it has no credit (SB-SESS-8).
func (r *receiver) watchSessionLock() {
	switch left := r.session.LockedUntil - r.conn.service.Now(); {
	case r.IsDetached() || r.session.Token == (message.SessionToken{}):
	case left > 0:
		r.lockEnd = r.conn.service.After(left, r.watchSessionLock)
	default:
		r.Detach(r.refusal(model.OpReceive, model.SessionLockLost))
	}
}

// sessionKey finds the receiver that holds a session, by the session's id or by the link's name. The newest has the key,
// since an older link may have lost the same session.
type sessionKey struct {
	entity model.EntityID
	byLink bool
	name   string
}

func (r *receiver) sessionKeys() [2]sessionKey {
	return [2]sessionKey{{r.entity.ID, false, r.session.ID}, {r.entity.ID, true, r.Name}}
}

func (r *receiver) forgetSession() {
	for _, key := range r.sessionKeys() {
		if r.conn.sessions[key] == r {
			delete(r.conn.sessions, key)
		}
	}
}

// findSession notes the session that a request is about, if it names one. Go's SDK names only the link.
func (m *management) findSession(r *request) *amqp.Error {
	id := r.body.Get("session-id")
	holder := m.conn.sessions[sessionKey{m.entity.ID, true, r.properties.Get("associated-link-name").Text()}]
	if !id.IsNull() && (holder == nil || holder.session.ID != id.Text()) {
		if holder = m.conn.sessions[sessionKey{m.entity.ID, false, id.Text()}]; holder == nil {
			return m.refusal(model.OpReceive, model.SessionLockLost)
		}
	}
	if holder != nil {
		r.holder, r.session = holder, holder.session.Token
	}
	return nil
}

func (m *management) renewSessionLock(r *request) (reply, *amqp.Error) {
	until, status := m.conn.client.RenewSessionLock(m.entity.ID, r.session)
	if status == model.None && r.holder != nil {
		r.holder.session.LockedUntil = until
	}
	return replyWith("expiration", codec.Timestamp(m.conn.service.Date(until))), m.refusal(model.OpRenewSessionLock, status)
}

func (m *management) getSessionState(r *request) (reply, *amqp.Error) {
	state, status := m.conn.client.SessionState(m.entity.ID, r.session, nil)
	value := codec.Null
	if len(state) > 0 {
		value = codec.Binary(string(state))
	}
	return replyWith("session-state", value), m.refusal(model.OpGetSessionState, status)
}

func (m *management) setSessionState(r *request) (reply, *amqp.Error) {
	value := r.body.Get("session-state")
	if !value.IsNull() && value.Type() != codec.BinaryType {
		return reply{}, badField("session-state", "binary or null")
	}
	state := []byte(value.Bytes())
	if r.tx != nil {
		return reply{}, m.refusal(model.OpCommit, r.tx.Try(func() model.Cause { return r.tx.SetSessionState(m.entity.ID, r.session, state) }))
	}
	return reply{}, m.refusal(model.OpSetSessionState, m.conn.client.SetSessionState(m.entity.ID, r.session, state, nil))
}

func (m *management) listSessions(r *request) (reply, *amqp.Error) {
	after, given := r.body.Get("last-updated-time").Time()
	if !given {
		return reply{}, badField("last-updated-time", "a timestamp")
	}
	// The SDKs ask for all with the last date that there is, which is so far ahead that it gives model.Never.
	ids, status := m.conn.client.ListSessions(m.entity.ID, m.conn.service.TimeOf(after))
	ids, next := page(ids, r)
	if status != model.None || len(ids) == 0 {
		return noContent, m.refusal(model.OpListSessions, status)
	}
	encoded := make([]codec.Value, len(ids))
	for i, id := range ids {
		encoded[i] = codec.String(id)
	}
	return reply{body: codec.Map(codec.String("sessions-ids"), codec.Array(encoded...), codec.String("skip"), codec.Int(next))}, nil
}
