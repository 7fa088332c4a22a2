// Package bus is Service Bus over AMQP: tokens, addresses, messages, settlement, management requests and transactions.
// It turns them into calls of the service, and holds no rule of its own.
package bus

import (
	"math/rand/v2"
	"net"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/auth"
	"example.com/queuelab/sim/serve/internal/live"
)

// Bounds on what all connections together can hold. docs/serve.md lists them.
const (
	maxLinks = 200_000
	// The history remembers every client, so memory grows with each connection that has ever had a token.
	maxConnectionsEver = 1_000_000
)

// Namespace serves connections. Its state is behind the service's lock.
type Namespace struct {
	service *live.Service
	keys    *auth.Keys
	config  amqp.Config
	run     uint32 // part of each lock token, so that one from an earlier start is refused

	open                         map[*connection]uint64 // with their places in the order of opening
	opened                       uint64
	connections, connectionsEver int // that have had a token
	links                        int
	linksOf                      map[model.EntityID]map[*entityLink]bool
	held                         map[uint64]*heldDelivery // by the serial of its token
}

// New makes a namespace with no connections.
func New(service *live.Service, keys *auth.Keys) *Namespace {
	ns := &Namespace{
		service: service, keys: keys, run: rand.Uint32() | 1, open: map[*connection]uint64{},
		linksOf: map[model.EntityID]map[*entityLink]bool{}, held: map[uint64]*heldDelivery{},
		config: amqp.Config{
			Lock: service, Container: "queuelab", Mechanisms: []string{cbsMechanism, plainMechanism, anonymousMechanism},
			UnknownDelivery: errLockLost,
		},
	}
	service.Do(func() {
		service.Watch(ns.entityChanged)
		service.WatchFaults(ns.onFault)
		service.OnDisconnect(ns.cut)
	})
	return ns
}

// Serve returns when the connection has ended.
func (ns *Namespace) Serve(socket net.Conn) {
	amqp.Serve(socket, &ns.config, &connection{ns: ns, service: ns.service})
}

// Connections is how many have presented a valid token so far. Call it with the service's lock held.
func (ns *Namespace) Connections() int { return ns.connectionsEver }

// entityChanged detaches the links of an entity that has been deleted. They outlast an update (SB-LOCK-15).
func (ns *Namespace) entityChanged(id model.EntityID) {
	now := ns.service.Definition(id)
	for l := range ns.linksOf[id] {
		if now == nil {
			l.Detach(l.refusal(l.op, model.MessagingEntityNotFound))
		} else if l.entity = now; l.onUpdate != nil {
			l.onUpdate()
		}
	}
}
