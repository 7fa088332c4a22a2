package mistake_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/ledger"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/internal/service"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/mistake"
)

const (
	second = time.Second
	lock   = 10 * second
)

// program plays a real program on one queue of the service, with a clock that it moves itself.
type program struct {
	*service.Service
	t       testing.TB
	queue   model.EntityID
	storage bool
	mode    model.Mode
	client  *service.Client
	held    map[*message.Delivery]bool
	sent    int

	ledger  *ledger.Ledger
	decoder *history.Decoder
	tally   *sim.Tally
	finder  mistake.Finder
}

func newProgram(t testing.TB, on model.Service, messages int, changes ...func(*model.RunDefinition)) *program {
	namespace := model.DefaultNamespace()
	run := model.RunDefinition{Until: model.Never, ServiceBus: namespace, Storage: model.DefaultAccount()}
	for _, change := range changes {
		change(&run)
	}
	p := &program{t: t, storage: on == model.Storage, mode: model.PeekLock, held: map[*message.Delivery]bool{}, tally: sim.NewTally()}
	p.Service = service.New(service.Config{Run: run, Epoch: model.SimulatedEpoch(), Verbose: true, NoThrottle: true})
	p.ledger, p.decoder = ledger.New(p.Messages.SessionName), history.NewDecoder(p.Messages)
	p.ledger.FollowWork(p.Messages.MessageID)
	queue := model.Queue{Name: "orders", Service: model.Storage}
	if !p.storage {
		queue = namespace.DefaultQueue("orders")
		queue.LockDuration = lock
	}
	require.NoError(t, p.CreateEntities(&model.Scenario{Queues: []model.Queue{queue}}))
	p.queue = p.FindAny("orders")
	p.connect()
	for range messages {
		p.send()
	}
	return p
}

// connect closes the connection, and opens another. Storage has one client for all.
func (p *program) connect() {
	for d := range p.held {
		p.letGo(d)
	}
	if p.client == nil || !p.storage {
		p.client = p.newClient()
	}
}

func (p *program) newClient() *service.Client {
	return p.Connect(model.ClientDefinition{Name: model.RealClients, Instance: 1}, nil, nil)
}

func (p *program) newClients(count int) (clients []*service.Client) {
	for range count {
		clients = append(clients, p.newClient())
	}
	return clients
}

func (p *program) flush() {
	p.Flush(func(log *history.Log) {
		p.decoder.Decode(log, p.ledger.Read(log), func(e model.Event) {
			p.finder.Observe(e)
			if p.tally != nil {
				p.tally.Add(e)
			}
		})
	})
}

func (p *program) wait(d time.Duration) { p.Advance(p.Now() + d) }

func (p *program) send() {
	p.sent++
	p.sendID("order-" + strconv.Itoa(p.sent))
}

func (p *program) sendID(id string) {
	var m message.Literal
	m.Fields.System[filter.MessageID] = filter.String(id)
	batch := []message.Envelope{p.client.Offer(p.queue, m, message.Alone)}
	var status model.Cause
	if p.storage {
		_, status = p.client.PutMessage(p.queue, &message.Put{Message: batch[0].Message})
	} else {
		status = p.client.Send(p.queue, batch)
	}
	p.client.EndSend(p.queue, batch[0].Message, status)
}

// received is a message as an SDK gives it.
type received struct {
	*message.Delivery
	id string
}

type listener struct{ got []message.Delivery }

func (l *listener) Delivered(d *message.Delivery) { l.got = append(l.got, *d) }
func (l *listener) Accepted(message.SessionLock)  {}
func (l *listener) Answered(model.Cause)          {}

func (p *program) receive(count int) (messages []received) {
	var l listener
	if p.storage {
		l.got, _ = p.client.GetMessages(p.queue, count, lock, nil)
	} else {
		p.client.Receive(p.queue, &message.Receive{Mode: p.mode, Count: int32(count)}, &l)
	}
	for _, d := range l.got {
		messages, p.held[&d] = append(messages, received{&d, p.Messages.MessageID(d.Message)}), true
		if p.storage || p.mode == model.ReceiveAndDelete {
			p.letGo(&d)
		}
	}
	return messages
}

func (p *program) next() received { return p.receive(1)[0] }

func (p *program) letGo(d *message.Delivery) {
	if p.held[d] {
		delete(p.held, d)
		p.client.EndDelivery(p.queue, d)
		d.Message = 0
	}
}

func (p *program) settle(m received, how model.Operation) {
	if _, status := p.client.Settle(p.queue, &message.Settlement{Delivery: m.Delivery, How: how}); status != model.ServiceDown {
		p.letGo(m.Delivery)
	}
}

func (p *program) complete(m received) {
	if !p.storage {
		p.settle(m, model.OpComplete)
		return
	}
	p.flush()
	p.nameRefused(m, p.client.DeleteByReceipt(p.queue, m.Token))
}

// renew returns the message with its new pop receipt.
func (p *program) renew(m received) received {
	if !p.storage {
		p.client.Settle(p.queue, &message.Settlement{Delivery: m.Delivery, How: model.OpRenewLock})
		return m
	}
	p.flush()
	token, status := p.client.UpdateByReceipt(p.queue, m.Token, lock, nil)
	if p.nameRefused(m, status); status != model.None {
		return m
	}
	return received{&message.Delivery{Token: token}, m.id}
}

func (p *program) nameRefused(m received, status model.Cause) {
	for i := range p.Log.Records {
		if status == model.MessageNotFound {
			p.Log.SetDetail(i, history.Detail{Reported: &p.ledger.FindReceived(m.id)[0].Reported})
		}
	}
}

func (p *program) report(m received) {
	p.flush()
	found := p.ledger.FindReceived(m.id)[0]
	p.Log.AddDetailed(p.Now(), model.EventWorkDone, p.queue, history.Detail{Reported: &found.Reported}).Client = found.Client
}

// handle is what a right program does.
func (p *program) handle(m received, work time.Duration) {
	p.wait(work)
	p.report(m)
	p.complete(m)
}

func (p *program) record(kind model.EventKind) *history.Record {
	r := p.Log.Add(p.Now(), kind, 0, 0)
	r.Client = p.client.ID()
	return r
}

func (p *program) crash() {
	p.record(model.EventCrash).Until = p.Now() + second
	p.wait(second)
	p.connect()
}

func (p *program) exit() {
	p.connect()
	p.Log.Add(p.Now(), model.EventExit, 0, 0)
}

func (p *program) skip(by time.Duration) {
	p.BeginSkip(by)
	p.wait(by)
	p.EndSkip()
}

// findings also checks what must hold of every run.
func (p *program) findings() mistake.Findings {
	p.flush()
	result, err := p.ledger.Result(p.Now(), p.Pending())
	require.NoError(p.t, err)
	if p.tally != nil {
		fromEvents, err := p.tally.Result(p.Now())
		require.NoError(p.t, err)
		assert.Equal(p.t, result.Metrics, fromEvents.Metrics)
	}
	var fates float64
	for _, m := range []model.Metric{model.Completed, model.DeadLettered, model.Expired, model.Lost, model.Pending} {
		assert.GreaterOrEqual(p.t, result.Metrics.Get(m).Value, 0.0, m)
		fates += result.Metrics.Get(m).Value
	}
	assert.Equal(p.t, result.Metrics.Get(model.Enqueued).Value, fates)
	found := p.finder.Findings(result)
	assert.Equal(p.t, found, p.finder.Findings(result), "asking must change nothing")
	assertFits(p.t, found.Text(80))
	return found
}

// assertFits lets only the line that reports work be longer than 80 columns.
func assertFits(t testing.TB, summary string) {
	for line := range strings.SplitSeq(summary, "\n") {
		assert.True(t, text.Width(line) <= 80 || strings.Contains(line, "QUEUELAB_URL"), line)
	}
}

type counts = map[mistake.Kind]int

func countsOf(findings []mistake.Finding) counts {
	all := counts{}
	for _, f := range findings {
		all[f.Kind] = f.Count
	}
	return all
}
