package sim

import (
	"time"

	"example.com/queuelab/sim/model"
)

// AcceptSession closes any session that the client holds in an entity, and locks the one with this id. With nil it
// locks the next that has a message. It returns the id.
func (c *Client) AcceptSession(in string, sessionID *string) (string, error) {
	call := &Call{client: c, from: c.service.FindAny(in)}
	c.CloseSession(in)
	if sessionID == nil {
		c.client.AcceptNextSession(call.from, 0, (*listener)(call))
	} else {
		c.client.AcceptSession(call.from, *sessionID, (*listener)(call))
	}
	_, err := call.Result()
	if err == nil {
		c.sessions[call.from] = call.session
	}
	return call.session.ID, err
}

// Session returns the session that the client has accepted in an entity and not closed. Its lock may have expired.
func (c *Client) Session(in string) (id string, accepted bool) {
	lock, accepted := c.sessions[c.service.FindAny(in)]
	return lock.ID, accepted
}

// SessionLockedUntil is when that session's lock ends, as far as the client knows.
func (c *Client) SessionLockedUntil(in string) time.Duration {
	return c.sessions[c.service.FindAny(in)].LockedUntil
}

// CloseSession frees the session that the client holds in an entity, if any.
func (c *Client) CloseSession(in string) {
	id := c.service.FindAny(in)
	if lock, held := c.sessions[id]; held {
		c.closeBuffer(id)
		c.client.CloseSession(id, lock.Token)
		delete(c.sessions, id)
	}
}

// RenewSessionLock renews the lock of the session that the client holds in an entity.
func (c *Client) RenewSessionLock(in string) error {
	id := c.service.FindAny(in)
	lock := c.sessions[id]
	until, status := c.client.RenewSessionLock(id, lock.Token)
	if status == model.None {
		lock.LockedUntil = until
		c.sessions[id] = lock
	}
	return errorOf(status)
}

// SessionState reads the state of the session that the client holds in an entity.
func (c *Client) SessionState(in string) (string, error) {
	id := c.service.FindAny(in)
	state, status := c.client.SessionState(id, c.sessions[id].Token, nil)
	return string(state), errorOf(status)
}

// SetSessionState replaces it.
func (c *Client) SetSessionState(in, state string) error {
	id := c.service.FindAny(in)
	return errorOf(c.client.SetSessionState(id, c.sessions[id].Token, []byte(state), nil))
}
