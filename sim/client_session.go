package sim

import (
	"time"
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

// CloseSession frees the session that the client holds in an entity, if any.
func (c *Client) CloseSession(in string) {
	id := c.service.FindAny(in)
	if lock, held := c.sessions[id]; held {
		c.closeBuffer(id)
		c.client.CloseSession(id, lock.Token)
		delete(c.sessions, id)
	}
}

// RenewSessionLock returns the lock's new end.
func (c *Client) RenewSessionLock(in string) (time.Duration, error) {
	id := c.service.FindAny(in)
	until, status := c.client.RenewSessionLock(id, c.sessions[id].Token)
	return until, errorOf(status)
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
