package bus

import (
	"crypto/rand"

	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve/internal/amqp"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

const (
	maxTransactions     = 1000      // that one connection has open
	maxTransactionBytes = 256 << 20 // in all their work
	maxControlSize      = 4 << 10
)

// transactions is a connection's part in them. Work on any of its links can belong to one.
type transactions struct {
	open  map[string]*transaction // by id
	bytes int
	// coordinators has the first of each AMQP session.
	coordinators map[*amqp.Session]*coordinator
}

type transaction struct {
	*service.Transaction // nil until its first operation, since the connection may have no token yet
	coordinator          *coordinator
	settled              []*heldDelivery
	bytes                int
	onLinks              []linkDelivery // those that were not settled through $management
	failure              *amqp.Error    // of work that the client could not be told about
}

type linkDelivery struct {
	link *amqp.Link
	tag  string
}

func (tx *transaction) timedOut() bool { return tx.Transaction != nil && tx.TimedOut() }

// canCommit reports whether a commit would reach the service. It takes nil.
func (tx *transaction) canCommit() bool {
	return tx != nil && tx.Transaction != nil && tx.failure == nil
}

// coordinator is a link on which transactions are declared and discharged.
type coordinator struct {
	via *model.EntityDefinition // the first entity that its session attached after it
}

// crossEntityVia returns the entity through which a link's transactions pass, or nil. An SDK asks for cross-entity
// transactions by putting its links on a session that has a coordinator already (SB-TX-6).
func (c *connection) crossEntityVia(l *entityLink) *model.EntityDefinition {
	first := c.transactions.coordinators[l.Session]
	if first == nil {
		return nil
	}
	if first.via = c.current(first.via); first.via == nil || c.service.Definition(first.via.ID) == nil {
		first.via = l.entity
	}
	if first.via.Name == l.entity.Parent { // A topic and its own subscription go together (SB-TX-4).
		return l.entity
	}
	return first.via
}

func (c *connection) attachCoordinator(l *amqp.Link) {
	if c.service.IsDown(model.ServiceBus) {
		l.Detach(errOutage)
		return
	}
	if c.transactions.coordinators == nil {
		c.transactions = transactions{open: map[string]*transaction{}, coordinators: map[*amqp.Session]*coordinator{}}
	}
	self := &coordinator{}
	if c.transactions.coordinators[l.Session] == nil {
		c.transactions.coordinators[l.Session] = self
	}
	l.OnTransfer = func(t *amqp.Transfer) amqp.State {
		m, err := amqp.ParseMessage(t.Payload)
		switch kind, fields := amqp.DescriptorOf(m.Value()); {
		case err != nil:
			return amqp.Rejection(err)
		case kind == amqp.Discharge:
			id, fail := fields.Field(0).Bytes(), fields.Field(1).Bool()
			replyLost := !fail && !t.Settled && c.transactions.open[id].canCommit() && c.losesReply(model.OpCommit)
			if err := c.discharge(id, fail, replyLost); !replyLost {
				return amqp.Rejection(err)
			}
			return c.lostOutcome()
		case kind == amqp.Declare && fields.Field(0).IsNull():
			return c.declare(self)
		}
		return amqp.Rejection(amqp.Errorf(amqp.NotImplemented, "A coordinator declares and discharges local transactions, and no more."))
	}
	l.OnDetach = func() {
		c.rollBack(func(tx *transaction) bool { return tx.coordinator == self })
		if c.transactions.coordinators[l.Session] == self {
			delete(c.transactions.coordinators, l.Session)
		}
	}
	l.Accept(amqp.Acceptance{MaxMessageSize: maxControlSize})
}

func (c *connection) rollBack(which func(*transaction) bool) {
	for id, tx := range c.transactions.open {
		if which(tx) {
			_ = c.discharge(id, true, false) // A rollback cannot fail.
		}
	}
}

func (c *connection) declare(by *coordinator) amqp.State {
	limit := min(maxTransactions, c.Limit) // which is small until the connection has a token
	if len(c.transactions.open) >= limit {
		c.rollBack((*transaction).timedOut)
	}
	if len(c.transactions.open) >= limit {
		return amqp.Rejection(amqp.Errorf(amqp.ResourceLimitExceeded, "A connection can have %d open transactions at most.", limit))
	}
	id := rand.Text()
	c.transactions.open[id] = &transaction{coordinator: by}
	return amqp.State{Outcome: amqp.Declared, Details: codec.Binary(id)}
}

var errNoTransaction = amqp.Errorf(amqp.UnknownTransaction, "The transaction is not declared on this connection, or has ended.")

// transaction finds the one that work of this size belongs to. It returns nil for the id "", which is work outside any.
func (c *connection) transaction(id string, size int) (*transaction, *amqp.Error) {
	if id == "" {
		return nil, nil
	}
	all := &c.transactions
	if all.bytes+size > maxTransactionBytes {
		c.rollBack((*transaction).timedOut)
	}
	switch tx := all.open[id]; {
	case tx == nil:
		return nil, errNoTransaction
	case all.bytes+size > maxTransactionBytes:
		return nil, amqp.Errorf(amqp.ResourceLimitExceeded, "A connection's open transactions hold %d MB at most.", maxTransactionBytes>>20)
	default:
		if tx.Transaction == nil {
			tx.Transaction = c.client.Begin(false)
		}
		tx.bytes, all.bytes = tx.bytes+size, all.bytes+size
		return tx, nil
	}
}

// failTransaction keeps the rest of a transaction from being committed.
func (c *connection) failTransaction(id string, err *amqp.Error) {
	if tx := c.transactions.open[id]; tx != nil && tx.failure == nil {
		tx.failure = amqp.Errorf(amqp.TransactionRollback, "The transaction is rolled back, because a part of it failed: %v", err)
	}
}

func (c *connection) discharge(id string, fail, replyLost bool) *amqp.Error {
	tx := c.transactions.open[id]
	if tx == nil {
		return errNoTransaction
	}
	c.transactions.bytes -= tx.bytes
	delete(c.transactions.open, id)
	if tx.Transaction != nil && (fail || tx.failure != nil) {
		tx.Rollback()
	}
	switch {
	case fail:
		return nil
	case tx.failure != nil || tx.Transaction == nil:
		return tx.failure
	}
	commit := tx.Commit
	if replyLost {
		commit = tx.CommitLosingReply
	}
	if status := commit(); status != model.None {
		return refusal(model.OpCommit, &model.EntityDefinition{Entity: model.Entity{Name: "an entity of the transaction"}}, status)
	}
	for _, d := range tx.settled {
		d.letGo()
	}
	for _, d := range tx.onLinks {
		d.link.Commit(d.tag)
	}
	return nil
}
