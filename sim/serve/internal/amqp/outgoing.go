package amqp

import (
	"math"

	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

// outgoing is a delivery that has not been written in full.
type outgoing struct {
	link    *Link
	tag     string
	payload Payload
	settled bool
	started bool
	id      uint32
}

func (l *Link) onFlow(fields []codec.Value) {
	switch {
	case l.detached:
	case l.Outgoing:
		l.drain, l.echo = fields[flowDrain].Bool(), l.echo || fields[flowEcho].Bool()
		if !fields[flowLinkCredit].IsNull() {
			if !l.drain { // The peer asks anew.
				l.dropped = 0
			}
			l.credit = remaining(uint32Or(fields[flowLinkCredit], 0), l.deliveryCount-uint32Or(fields[flowDeliveryCount], 0))
		}
		l.notifyFlow()
	case fields[flowEcho].Bool() && l.answered:
		l.Session.sendFlow(l)
	}
}

// notifyFlow lets the link's user send what it has, and then answers a drain or an echo. Such an answer counts the
// deliveries, so it has to come after them.
func (l *Link) notifyFlow() {
	if !l.answered || l.detached {
		return
	}
	l.OnFlow()
	if (l.drain || l.echo) && !l.detached && (l.queued == 0 && l.Credit() == 0 || l.Ready()) {
		drained := l.drain
		if drained {
			l.deliveryCount, l.credit, l.dropped = l.deliveryCount+l.credit, 0, 0
		}
		l.Session.sendFlow(l)
		if l.drain, l.echo = false, false; drained {
			l.OnFlow()
		}
	}
}

// Credit is how many more deliveries the peer will take.
func (l *Link) Credit() int32 { return int32(min(l.credit-min(l.dropped, l.credit), math.MaxInt32)) }

// Drop sets aside one credit, for a delivery that is never sent. The peer knows of nothing, so the delivery count stays.
// The credit comes back when the peer next gives credit, or with [Link.RestoreCredit]. It makes no callback.
func (l *Link) Drop() { l.dropped++ }

// RestoreCredit undoes every Drop.
func (l *Link) RestoreCredit() {
	l.dropped = 0
	l.notifyFlow()
}

// Ready reports whether a delivery would leave at once. If not, OnFlow is called when that may have changed.
func (l *Link) Ready() bool {
	s := l.Session
	if l.detached {
		return false
	}
	if s.hasRoom() {
		return true
	}
	if !l.waits {
		l.waits, s.notReady = true, append(s.notReady, l)
	}
	s.awaitRoom()
	return false
}

func (s *Session) hasRoom() bool {
	return len(s.queue) == 0 && s.peerWindow > 0 && len(s.conn.out) < transferOutput && s.conn.queuedBytes < maxQueuedBytes
}

// Send uses one credit for a delivery. It makes no callback.
func (l *Link) Send(tag string, payload Payload, settled bool) {
	if l.detached {
		return
	}
	s := l.Session
	l.deliveryCount, l.credit = l.deliveryCount+1, max(l.credit, 1)-1
	l.queued++
	s.conn.queuedBytes += payload.Len()
	s.queue = append(s.queue, outgoing{link: l, tag: tag, payload: payload, settled: settled})
	s.writeQueue()
}

// awaitRoom has the session resumed when the output is next taken. A closed window is opened by a flow, which does the same.
func (s *Session) awaitRoom() {
	if !s.stalled && !s.ended && s.peerWindow > 0 {
		s.stalled, s.conn.stalled = true, append(s.conn.stalled, s)
	}
}

func (s *Session) resume() {
	s.writeQueue()
	for n := len(s.notReady); n > 0 && len(s.notReady) > 0 && s.hasRoom(); n-- {
		l := s.notReady[0]
		s.notReady, l.waits = s.notReady[1:], false
		l.notifyFlow()
	}
	if len(s.notReady) > 0 {
		s.awaitRoom()
	}
}

func (s *Session) writeQueue() {
	for len(s.queue) > 0 && s.peerWindow > 0 && len(s.conn.out) < transferOutput {
		if o := &s.queue[0]; s.writeTransfer(o) {
			o.link.queued--
			*o = outgoing{}
			if len(s.queue) == 1 {
				s.queue = s.queue[:0] // which keeps its room
			} else {
				s.queue = s.queue[1:]
			}
		}
	}
	if len(s.queue) > 0 {
		s.awaitRoom()
	}
}

// writeTransfer writes one frame, and reports whether it is the delivery's last.
func (s *Session) writeTransfer(o *outgoing) (last bool) {
	const maxPerformativeSize = 96 // with a tag of 32 bytes, which is the longest
	c := s.conn
	if !o.started {
		o.started, o.id = true, s.nextDelivery
		s.nextDelivery++
		if !o.settled {
			s.remember(o)
		}
	}
	size := min(o.payload.Len(), c.frameSize-frameHeaderSize-maxPerformativeSize)
	last = size == o.payload.Len()
	c.out = appendFrame(c.out, amqpFrame, s.channel, transfer.List(
		codec.Uint(o.link.handle), codec.Uint(o.id), codec.Binary(o.tag), codec.Uint(0), codec.Bool(o.settled), codec.Bool(!last),
		"", "", codec.False, codec.False, codec.False,
	), size)
	c.out = o.payload.moveTo(c.out, size)
	c.queuedBytes -= size
	s.nextOutgoing++
	s.peerWindow--
	c.startWriting()
	return last
}
