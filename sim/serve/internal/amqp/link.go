package amqp

import (
	"math"
	"slices"

	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// Link is one that the peer has asked for. Set its callbacks before it is accepted.
type Link struct {
	Session    *Session
	Name       string
	Outgoing   bool // we send on it
	SettleMode SettleMode
	// Source and Target are the terminuses as the peer gave them, and Properties is a map.
	Source, Target, Properties codec.Value

	// OnDetach is called once, when the link ends for any reason, even before it was accepted.
	OnDetach func()
	// OnTransfer takes a whole delivery of an incoming link, and returns its state.
	OnTransfer func(*Transfer) State
	// OnFlow is called on an outgoing link when its credit changes, when it has become ready again, and before OnDetach.
	OnFlow func()
	// OnOutcome takes the state that the peer gives a delivery of an outgoing link, and returns the final one.
	OnOutcome func(tag string, s State) State

	handle             uint32
	settleModes        [2]codec.Value
	answered, detached bool

	deliveryCount, credit uint32
	dropped               uint32 // the part of credit that Drop has set aside
	drain, echo           bool
	waits                 bool // it is in Session.notReady
	queued                int
	unsettled             map[uint32]struct{}
	provisional           map[string]provisional // by tag

	maxMessageSize int
	partial        *partial
}

// SettleMode says whether a link's sender settles each delivery as it sends it.
type SettleMode uint8

// The modes, which the specification calls unsettled, settled and mixed.
const (
	SenderWaits SettleMode = iota
	SenderSettles
	senderChooses
)

// Acceptance is what we say of a link that we accept.
type Acceptance struct {
	MaxMessageSize int         // of an incoming link
	Filter         codec.Value // a map that takes the place of the source's filter, unless it is absent
	Properties     codec.Value // a map
}

const (
	sourceFilter = 7
	sourceFields = 11
	targetFields = 7
)

func (s *Session) onAttach(fields []codec.Value, size int) *Error {
	const name, handle, role, sendMode, receiveMode, source, target, initialDeliveryCount, properties = 0, 1, 2, 3, 4, 5, 6, 9, 13
	c := s.conn
	l := &Link{
		Session: s, Name: fields[name].Text(), Outgoing: fields[role].Bool(),
		SettleMode: SettleMode(uint32Or(fields[sendMode], uint32(senderChooses))),
		Source:     fields[source], Target: fields[target], Properties: fields[properties],
		handle: uint32Or(fields[handle], math.MaxUint32), settleModes: [2]codec.Value{fields[sendMode], fields[receiveMode]},
	}
	switch {
	case size > MaxAttachSize:
		return Errorf(ResourceLimitExceeded, "An attach frame of %d bytes is larger than the limit of %d.", size, MaxAttachSize)
	case fields[handle].IsNull():
		return Errorf(invalidField, "An attach frame has no handle.")
	case s.links[l.handle] != nil:
		return Errorf(handleInUse, "Handle %d has a link already.", l.handle)
	case c.links >= min(MaxLinks, c.Limit):
		return Errorf(ResourceLimitExceeded, "This connection can have %d links at most.", min(MaxLinks, c.Limit))
	}
	if !l.Outgoing {
		l.deliveryCount = uint32Or(fields[initialDeliveryCount], 0)
	}
	s.links[l.handle] = l
	c.links++
	c.handler.Attach(l)
	return nil
}

// Address is that of the node at our end.
func (l *Link) Address() string {
	if l.Outgoing {
		return addressOf(l.Source)
	}
	return addressOf(l.Target)
}

// PeerAddress is that of the peer's end, which it may have left out.
func (l *Link) PeerAddress() string {
	if l.Outgoing {
		return addressOf(l.Target)
	}
	return addressOf(l.Source)
}

func addressOf(terminus codec.Value) string {
	_, fields := DescriptorOf(terminus)
	return fields.Field(0).Text()
}

// Filter is the source's map of filters.
func (l *Link) Filter() codec.Value {
	_, fields := DescriptorOf(l.Source)
	return fields.Field(sourceFilter)
}

// IsCoordinator reports whether the peer wants to declare and discharge transactions on the link.
func (l *Link) IsCoordinator() bool {
	kind, _ := DescriptorOf(l.Target)
	return kind == coordinator && !l.Outgoing
}

// IsDetached reports whether the link has ended.
func (l *Link) IsDetached() bool { return l.detached }

// Accept answers the attach. An incoming link gets credit at once, and is kept supplied.
func (l *Link) Accept(a Acceptance) {
	if l.answered || l.detached {
		return
	}
	c := l.Session.conn
	l.maxMessageSize, c.maxMessageSize = a.MaxMessageSize, max(c.maxMessageSize, a.MaxMessageSize)
	if a.Properties == "" {
		a.Properties = codec.Map() // One client needs it.
	}
	l.sendAttach(withAllFields(l.Source, a.Filter), withAllFields(l.Target, ""), a.Properties)
	if l.Outgoing {
		l.notifyFlow() // The peer may have given credit already.
	} else {
		l.renewCredit()
	}
}

// withAllFields writes out a terminus in full. A filter that is not absent replaces a source's own.
func withAllFields(terminus, filter codec.Value) codec.Value {
	var all [sourceFields]codec.Value
	kind, fields := DescriptorOf(terminus)
	fields.Fields(all[:])
	switch kind {
	case source:
		if filter != "" {
			all[sourceFilter] = filter
		}
		return source.List(all[:]...)
	case target:
		return target.List(all[:targetFields]...)
	}
	return terminus
}

func (l *Link) sendAttach(source, target, properties codec.Value) {
	var deliveryCount, maxMessageSize codec.Value
	if l.Outgoing {
		deliveryCount = codec.Uint(0)
	} else if l.maxMessageSize > 0 {
		maxMessageSize = codec.Ulong(uint64(l.maxMessageSize))
	}
	l.answered = true
	l.Session.send(attach.List(
		codec.String(l.Name), codec.Uint(l.handle), codec.Bool(!l.Outgoing), l.settleModes[0], l.settleModes[1], source, target,
		"", codec.False, deliveryCount, maxMessageSize, "", "", properties,
	))
}

// Detach closes the link with an error, or refuses it if it has not been accepted. Deliveries that wait are dropped.
func (l *Link) Detach(err *Error) { l.detach(true, err) }

func (l *Link) detach(closed bool, err *Error) {
	if l.detached {
		return
	}
	if !l.answered {
		l.sendAttach("", "", codec.Map())
	}
	l.Session.send(detach.List(codec.Uint(l.handle), codec.Bool(closed), err.encode()))
	l.release()
	notifyDetached([]*Link{l})
}

// onDetach frees the handle, which stays taken until both ends have detached.
func (s *Session) onDetach(fields []codec.Value) {
	const handle, closed = 0, 1
	if l, _ := s.link(fields[handle]); l != nil {
		delete(s.links, l.handle)
		s.conn.links--
		l.detach(fields[closed].Bool(), nil)
	}
}

func (l *Link) release() {
	s := l.Session
	l.detached, l.credit, l.drain = true, 0, false
	l.dropPartial()
	for id := range l.unsettled {
		s.forget(id)
	}
	if l.waits {
		s.notReady = slices.DeleteFunc(s.notReady, func(other *Link) bool { return other == l })
	}
	if l.queued > 0 {
		s.queue = slices.DeleteFunc(s.queue, func(o outgoing) bool {
			if o.link == l {
				s.conn.queuedBytes -= o.payload.Len()
			}
			return o.link == l
		})
		s.awaitRoom() // Other links may have waited for those.
	}
}

// notifyDetached first shows that all have lost their credit, since the end of one can free a message for another.
func notifyDetached(links []*Link) {
	for _, l := range links {
		if l.Outgoing && l.answered && l.OnFlow != nil {
			l.OnFlow()
		}
	}
	for _, l := range links {
		if l.OnDetach != nil {
			l.OnDetach()
		}
	}
}
