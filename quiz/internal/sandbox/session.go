package sandbox

import (
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim/model"
)

// accepted is a session that a client has accepted, and has not closed.
type accepted struct {
	client *client
	entity *model.EntityDefinition
	id     string
}

func (a accepted) call(op model.Operation) call {
	return call{op: op, entity: a.entity, client: a.client}
}

func (st *step) accept() error {
	st.skipWord(0, "session")
	st.skipWord(1, "session")
	in, err := st.target(2)
	if err != nil {
		return err
	}
	if in.Service == model.Storage {
		return cannot("Only Service Bus has sessions, and %s is a Storage queue.", in.Name)
	}
	var wanted *string
	if id, given := st.value("sessionId"); given {
		wanted = &id
	} else if len(st.args) == 2 {
		wanted = &st.args[1].text
	}
	c := st.actor()
	st.closeSession(c, in)
	receiver := st.receiverOf(c, in)
	receiver.Sessions, receiver.Session = true, wanted
	st.show(receiver.Code())
	id, err := c.AcceptSession(in.Name, wanted)
	if err != nil {
		st.refused(err, call{op: model.OpAcceptSession, entity: in, client: c, session: wanted})
		return nil
	}
	st.noteDeclared(c.name, "receiver", st.receiverOf(c, in).Code())
	st.say(c.subject("{accept|accepts} the session %s. It is locked until %s."), quote(id), clock(c.SessionLockedUntil(in.Name)))
	return nil
}

func (st *step) closeSession(c *client, in *model.EntityDefinition) {
	if id, held := c.Session(in.Name); held {
		c.CloseSession(in.Name)
		st.say(c.subject("{close|closes} the session %s."), quote(id))
		st.show(sdk.Close())
		st.narrate()
	}
}

// acceptedSessions lists those of the command's client, or of every client if it names none. In may be nil.
func (st *step) acceptedSessions(in *model.EntityDefinition) (all []accepted) {
	for _, c := range st.clients {
		for _, e := range st.list() {
			id, held := c.Session(e.Name)
			if held && (in == nil || e.ID == in.ID) && st.mayMean(c) {
				all = append(all, accepted{c, e, id})
			}
		}
	}
	return all
}

// session finds the one that a command is about. The command may name its entity or its id.
func (st *step) session(words []word) (accepted, error) {
	words = keep(words, func(w word) bool { return !w.is("session", "lock") || st.Entity(w.text) != nil })
	all := st.acceptedSessions(nil)
	if name, given := st.value("from"); given {
		words = append(words, word{text: name})
	}
	for _, w := range words {
		e := st.lookUp(w.text)
		all = keep(all, func(a accepted) bool { return a.id == w.text || e != nil && a.entity.ID == e.ID })
	}
	switch all = prefer(all, func(a accepted) bool { return a.client.name == you }); {
	case len(all) == 0 && len(words) > 0:
		return accepted{}, cannot("%s has no accepted session. Accept one first: accept NAME", quote(joinWords(words)))
	case len(all) == 0:
		return accepted{}, cannot("%s", (&client{name: st.actorName()}).subject("{have|has} accepted no session. Accept one first: accept NAME"))
	case len(all) == 1:
		return all[0], nil
	case all[0].client != all[1].client:
		return accepted{}, mistake("Both %s and %s have a session. Say which: add as=%[1]s or as=%[2]s.", all[0].client.name,
			all[1].client.name)
	}
	return accepted{}, mistake("There are two sessions. Say which: add from=%s or from=%s.", all[0].entity.Name, all[1].entity.Name)
}

func (st *step) close() error {
	a, err := st.session(st.args)
	if err == nil {
		st.closeSession(a.client, a.entity)
	}
	return err
}

func (st *step) renewSession() error {
	a, err := st.session(st.args)
	if err != nil {
		return err
	}
	st.show(sdk.RenewSessionLock())
	if err := a.client.RenewSessionLock(a.entity.Name); err != nil {
		st.refused(err, a.call(model.OpRenewSessionLock))
	} else {
		st.say("The lock on the session %s is renewed until %s.", quote(a.id), clock(a.client.SessionLockedUntil(a.entity.Name)))
	}
	return nil
}

func (st *step) getState() error {
	a, err := st.session(st.args)
	if err != nil {
		return err
	}
	st.show(sdk.GetSessionState())
	switch state, err := a.client.SessionState(a.entity.Name); {
	case err != nil:
		st.refused(err, a.call(model.OpGetSessionState))
	case state == "":
		st.say("The session %s has no state.", quote(a.id))
	default:
		st.say("The state of the session %s is %s.", quote(a.id), quote(state))
	}
	return nil
}

func (st *step) setState() error {
	if len(st.args) == 0 {
		return st.usage()
	}
	where := 0
	if len(st.args) > 1 && !st.args[0].quoted && st.lookUp(st.args[0].text) != nil {
		where = 1
	}
	a, err := st.session(st.args[:where])
	if err != nil {
		return err
	}
	name := a.entity.Name + "\x00" + a.id
	if !st.withState[name] && len(st.withState) >= maxStates {
		return cannot("In the sandbox, %d sessions at most can be given state.", maxStates)
	}
	st.withState[name] = true
	state := strings.Join(bodiesOf(st.args[where:]), " ")
	st.show(sdk.SetSessionState(state))
	switch err := a.client.SetSessionState(a.entity.Name, state); {
	case err != nil:
		st.refused(err, a.call(model.OpSetSessionState))
	case state == "":
		st.say("The state of the session %s is cleared.", quote(a.id))
	default:
		st.say("The state of the session %s is set to %s.", quote(a.id), quote(state))
	}
	return nil
}
