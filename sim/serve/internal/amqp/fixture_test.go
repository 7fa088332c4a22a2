package amqp

import (
	"net"
	"sync"
	"testing"
	"testing/synctest"

	"example.com/queuelab/sim/serve/internal/amqp/amqptest"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

const testMessageSize = 200_000

// broker has one queue for all links. It sends what it has while a link is ready, as a handler should.
type broker struct {
	sync.Mutex
	queue            []string
	outgoing         []*Link
	outcomes         []string // the tags that were settled
	detached, closed int
	limit, flows     int
}

func (b *broker) Authenticate(mechanism, response string) bool {
	return mechanism == "ONE" && response == "secret"
}
func (b *broker) Close() { b.closed++ }

func (b *broker) Open(c *Conn, _ codec.Value) {
	if b.limit != 0 {
		c.Limit = b.limit
	}
}

func (b *broker) Attach(l *Link) {
	l.OnDetach, l.OnFlow = func() { b.detached++ }, func() { b.flows++; b.deliver() }
	l.OnTransfer = func(t *Transfer) State {
		b.queue = append(b.queue, t.Payload)
		b.deliver()
		return State{Outcome: Accepted}
	}
	l.OnOutcome = func(tag string, s State) State {
		b.outcomes = append(b.outcomes, tag)
		return s
	}
	switch l.Address() {
	case "missing":
		l.Detach(Errorf(NotFound, "no"))
	case "unanswered":
	case "large":
		l.Accept(Acceptance{MaxMessageSize: 2 * maxPartialBytes})
	default:
		if l.Outgoing {
			b.outgoing = append(b.outgoing, l)
		}
		l.Accept(Acceptance{MaxMessageSize: testMessageSize})
	}
}

func (b *broker) deliver() {
	for _, l := range b.outgoing {
		for ; len(b.queue) > 0 && l.Credit() > 0 && l.Ready(); b.queue = b.queue[1:] {
			l.Send(b.queue[0][:min(len(b.queue[0]), 1)], Payload{b.queue[0]}, l.SettleMode == SenderSettles)
		}
	}
}

func (b *broker) serve(socket net.Conn) {
	Serve(socket, &Config{Lock: b, Mechanisms: []string{"ONE", "TWO"}, UnknownDelivery: Errorf("test:unknown", "")}, b)
}

func (b *broker) dial(t *testing.T) *amqptest.Peer { return amqptest.Dial(t, b.serve) }

// withBroker runs a test on a clock of its own.
func withBroker(t *testing.T, test func(*testing.T, *broker)) {
	synctest.Test(t, func(t *testing.T) { test(t, &broker{}) })
}
