package sandbox

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// operation is a call that waits for its transaction to commit.
type operation struct {
	op       model.Operation
	entity   *model.EntityDefinition
	numbers  []int
	sent     []sim.Outgoing // of a send
	delivery *delivery      // of a settlement
	reason   string         // of a dead letter
}

func (st *step) begin() error {
	st.args = keep(st.args, func(w word) bool { return !w.is("transaction") })
	crossEntity := st.flag("crossEntity")
	if err := cmp.Or(st.wantArgs(0, 0), st.err); err != nil {
		return err
	}
	if c := st.findClient(st.actorName()); c != nil && c.InTransaction() {
		return cannot("A transaction is open already. Type commit or rollback first.")
	}
	c := st.actor()
	c.Begin(crossEntity)
	c.crossEntity = crossEntity
	st.say("A transaction begins. Its sends and settlements take effect only when it commits.")
	st.show(sdk.Begin(crossEntity))
	return nil
}

// inTransaction finds the client whose transaction a command ends.
func (st *step) inTransaction() (*client, error) {
	st.args = keep(st.args, func(w word) bool { return !w.is("transaction") })
	if err := st.wantArgs(0, 0); err != nil {
		return nil, err
	}
	open := keep(st.clients, func(c *client) bool { return c.InTransaction() && st.mayMean(c) })
	switch open = prefer(open, func(c *client) bool { return c.name == you }); len(open) {
	case 0:
		return nil, cannot("No transaction is open. Start one with begin.")
	case 1:
		return open[0], nil
	}
	return nil, mistake("Both %s and %s have a transaction. Say which: add as=%[1]s or as=%[2]s.", open[0].name, open[1].name)
}

func (st *step) commit() error {
	c, err := st.inTransaction()
	if err != nil {
		return err
	}
	pending := c.pending
	c.pending = nil
	st.show(sdk.Commit())
	if err := c.Commit(); err != nil {
		st.fail("%s", st.explainCommit(err, c, pending))
		st.say("The transaction is rolled back.%s", describeRollback(pending))
		return nil
	}
	st.say("The transaction commits.")
	var r report
	for _, o := range pending {
		switch {
		case o.op == model.OpRenewLock:
			r.add(0, o.numbers[0], "The {lock|locks} on %s {is|are} renewed.")
		case o.delivery != nil:
			st.addSettled(&r, o.delivery, o.op, o.reason)
		case o.op == model.OpCancelScheduled:
			r.add(0, o.numbers[0], "%s {is|are} cancelled, and removed from %s.", o.entity.Name)
		default:
			for _, n := range o.numbers {
				r.add(0, n, "%s {is|are} sent to %s.", o.entity.Name)
			}
		}
	}
	st.said = append(st.said, r.paragraphs()...)
	return nil
}

// explainCommit finds the operation that the service's answer is most likely about.
func (st *step) explainCommit(err error, c *client, pending []operation) string {
	cause := model.CauseOf(err)
	owner := func(o operation) string { return cmp.Or(o.entity.Parent, o.entity.Name) }
	count := 0
	for _, o := range pending {
		count += len(o.numbers)
	}
	switch {
	case cause == model.RolledBack:
		return "The transaction timed out: it must commit within " + span(model.TransactionTimeout) + " of its first operation."
	case cause == model.InvalidOperation && st.namespace.Tier == model.Basic:
		return "InvalidOperation: the Basic tier has no transactions."
	case cause == model.InvalidOperation && !c.crossEntity &&
		slices.ContainsFunc(pending, func(o operation) bool { return owner(o) != owner(pending[0]) }):
		return "InvalidOperation: a transaction covers only one queue or topic, unless it starts with begin crossEntity=true."
	case cause == model.QuotaExceeded && count > model.MaxTransactionMessages:
		return fmt.Sprintf("QuotaExceeded: a transaction has %d messages at most.", model.MaxTransactionMessages)
	}
	suspects := prefer(pending, func(o operation) bool {
		switch {
		case cause == model.MessageNotFound:
			return o.op == model.OpCancelScheduled
		case cause.LockLost():
			return o.delivery != nil && o.delivery.LockedUntil <= st.Now()
		case cause.Unauthorized():
			return !c.grant.Allows(o.op)
		case cause == model.MessagingEntityNotFound:
			return !st.exists(o.entity)
		}
		return o.op == model.OpSend
	})
	o := suspects[0]
	return st.explain(err, call{op: o.op, entity: o.entity, client: c, numbers: o.numbers, sent: o.sent, delivery: o.delivery})
}

func (st *step) rollback() error {
	c, err := st.inTransaction()
	if err != nil {
		return err
	}
	c.Rollback()
	st.say("The transaction is rolled back.%s", describeRollback(c.pending))
	st.show(sdk.Rollback())
	c.pending = nil
	return nil
}

// describeRollback gives a sentence for each kind of operation that has not happened, each after a space.
func describeRollback(pending []operation) (sentences string) {
	var r report
	for _, o := range pending {
		for _, n := range o.numbers {
			r.add(0, n, "%s {is|are} not %s.", participles[o.op])
		}
	}
	for _, p := range r.paragraphs() {
		sentences += " " + p.Text
	}
	return sentences
}
