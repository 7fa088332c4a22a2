package servicebus

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/budget"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/ledger"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// fixture is a namespace with what the service puts around it: messages, receivers' answers and a ledger.
type fixture struct {
	*Namespace
	declared []model.Entity // by id, less 1
	records  history.Log
	used     budget.Budget
	literals *message.Literals
	ledger   *ledger.Ledger

	calls    []*call
	answered []*call // in order, until the test takes them
}

// call is a receive or an accept.
type call struct {
	fixture    *fixture
	name       string
	entity     *Entity
	request    Request
	count      int32 // what it asked for
	wait       Wait  // 0 once answered
	deliveries []message.Delivery
	session    message.SessionLock
	status     model.Cause
	answeredAt time.Duration
}

// newFixture checks no setting, so that a script can have a queue of a few bytes.
func newFixture(s *model.Scenario) *fixture {
	f := &fixture{declared: s.Entities(), records: history.Log{Verbose: true}}
	store := message.NewStore(&f.used)
	f.literals, f.ledger = message.NewLiterals(store), ledger.New(store.SessionName)
	f.Namespace = New(Config{
		Namespace: s.ServiceBus, Epoch: model.SimulatedEpoch(), Log: &f.records, Messages: store, Budget: &f.used,
	})
	definitions, partitioned := map[string]*model.EntityDefinition{}, map[string]bool{}
	for _, q := range s.Queues {
		partitioned[q.Name] = q.Partitioned
	}
	for _, t := range s.Topics {
		partitioned[t.Name] = t.Partitioned
	}
	for i, e := range f.declared {
		d := &model.EntityDefinition{ID: model.EntityID(i + 1), Entity: e}
		definitions[e.Name], d.Partitioned = d, partitioned[e.Name] // These two are fixed at creation (SB-LIM-7).
		if receiving := s.ReceiveSettingsOf(e.Name); receiving != nil {
			d.RequiresSession = receiving.RequiresSession
		}
		f.Add(d, f.named(e.Parent))
		f.records.AddDetailed(0, model.EventEntity, d.ID, history.Detail{Definition: &model.Definition{Entity: d}})
	}
	update := func(name string, common model.CommonSettings, sending model.SendSettings, receiving model.ReceiveSettings) {
		d := definitions[name]
		d.CommonSettings, d.SendSettings, d.ReceiveSettings = common, sending, receiving
		f.named(name).Update(d, f.named(d.ForwardTo), f.named(d.ForwardDeadLetteredMessagesTo))
	}
	for _, q := range s.Queues {
		update(q.Name, q.CommonSettings, q.SendSettings, q.ReceiveSettings)
	}
	for _, t := range s.Topics {
		update(t.Name, t.CommonSettings, t.SendSettings, model.ReceiveSettings{})
		for _, sub := range t.Subscriptions {
			name := t.Name + "/" + sub.Name
			definitions[name].DeadLetteringOnFilterEvaluationExceptions = sub.DeadLetteringOnFilterEvaluationExceptions
			update(name, sub.CommonSettings, model.SendSettings{}, sub.ReceiveSettings)
			var rules []*model.RuleDefinition
			for _, r := range sub.Rules {
				rules = append(rules, &model.RuleDefinition{Rule: r})
			}
			slices.SortFunc(rules, func(a, b *model.RuleDefinition) int {
				return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
			})
			f.named(name).SetRules(rules)
		}
	}
	return f
}

// Azure's defaults (SB-CFG-1 to SB-CFG-8, SB-TIER-4, SB-TIER-6).
var (
	defaultCommon  = model.CommonSettings{DefaultMessageTimeToLive: model.Never}
	defaultSending = model.SendSettings{
		MaxSize: model.GB, MaxMessageSize: 256 * model.KB, DuplicateDetectionHistoryTimeWindow: 10 * time.Minute,
	}
	defaultReceiving = model.ReceiveSettings{LockDuration: time.Minute, MaxDeliveryCount: 10}
)

func newRule(t require.TestingT, name, sql, action string) model.Rule {
	rule := model.Rule{Name: name}
	var err error
	rule.Filter, err = filter.Compile(cmp.Or(sql, "1=1"))
	require.NoError(t, err)
	if action != "" {
		rule.Action, err = filter.CompileAction(action)
		require.NoError(t, err)
	}
	return rule
}

// named returns nil for "".
func (f *fixture) named(name string) *Entity {
	if name == "" {
		return nil
	}
	return f.entities[1+slices.IndexFunc(f.declared, func(e model.Entity) bool { return e.Name == name })]
}

func (f *fixture) offer(m filter.Message) message.ID {
	id := f.literals.New(f.now, message.Literal{Fields: m})
	f.records.Add(f.now, model.EventOffer, 0, id)
	return id
}

func (f *fixture) endSend(m message.ID, status model.Cause) {
	kind := model.EventAcknowledge
	if status != model.None {
		kind = model.EventSendFail
	}
	f.records.Add(f.now, kind, 0, m)
	f.messages.EndSend(m)
}

func (f *fixture) send(to *Entity, batch []message.Envelope) model.Cause {
	status := to.Send(batch)
	for _, m := range batch {
		f.endSend(m.Message, status)
	}
	return status
}

func (f *fixture) commit(tx *message.Transaction) model.Cause {
	status := f.entities[tx.Via].Commit(tx)
	for _, m := range tx.Sends {
		f.endSend(m.Message, status)
	}
	return status
}

func settle(from *Entity, d message.Delivery, how model.Operation) model.Cause {
	_, status := from.Settle(&message.Settlement{Delivery: &d, How: how})
	return status
}

// newCall gives a request a client of its own, unless it is for a session that one holds.
func (f *fixture) newCall(e *Entity, r message.Receive, holder model.ClientID) *call {
	c := &call{fixture: f, entity: e, count: r.Count}
	f.calls = append(f.calls, c)
	c.request = Request{Receive: r, By: cmp.Or(holder, model.ClientID(len(f.calls))), Listener: c}
	return c
}

// account gives the ledger the records so far, and requires conservation in every entity.
func (f *fixture) account(t require.TestingT, taken map[model.EntityID]int64) {
	f.ledger.Read(&f.records)
	f.records.Clear()
	var pending []int64
	for _, e := range f.entities[1:] {
		pending = append(pending, int64(e.Len())+taken[e.id])
	}
	_, err := f.ledger.Result(f.now, pending)
	require.NoError(t, err)
}

func (c *call) Delivered(d *message.Delivery)     { c.deliveries = append(c.deliveries, *d) }
func (c *call) Accepted(lock message.SessionLock) { c.session = lock }

func (c *call) Answered(status model.Cause) {
	c.status, c.answeredAt, c.wait = status, c.fixture.now, 0
	c.fixture.answered = append(c.fixture.answered, c)
}
