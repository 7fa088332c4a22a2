package client

import (
	"fmt"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// producer plays a [model.Producer].
type producer struct {
	*model.Producer
	caller
	arrivals
	index    uint32
	template *template
	to       *destination

	first, last message.ID // waiting for a free send
	sending     int
}

func (p *Pool) addProducer(declared *model.Producer) {
	producer := &producer{Producer: declared, index: uint32(len(p.producers)), to: p.destination(declared.To)}
	producer.caller = caller{
		pool: p, options: &declared.Client, owner: producer, replyLoss: p.Network.ReplyLoss(declared.Name),
		client: p.Service.Connect(model.ClientDefinition{Name: declared.Name, Producer: declared}, declared.Access, nil),
		random: engine.RandSource{Stream: engine.StreamFor(p.Seed, "producer", declared.Name)},
	}
	producer.gaps = engine.StreamFor(p.Seed, "arrivals", declared.Name)
	producer.template = p.catalog.addTemplate(declared.Name, declared.Name, &declared.Message, producer.to, producer)
	producer.template.claimCheck = declared.ClaimCheck
	producer.template.shareEnvelope()
	p.catalog.anyClaimCheck = p.catalog.anyClaimCheck || declared.ClaimCheck != nil
	p.producers = append(p.producers, producer)
}

func (p *producer) start() error {
	if err := p.begin(); err != nil {
		return fmt.Errorf("producer %q: %w", p.Name, err)
	}
	p.pool.open++
	p.pool.producing++
	p.awaitNextMessage()
	return nil
}

func (p *producer) awaitNextMessage() {
	if p.dueAt == model.Never {
		p.pool.open--
		p.pool.producing--
		return
	}
	p.pool.Clock.At(p.dueAt, event(messageDue, p.index, 0))
}

// produce makes all of the producer's messages of this instant.
func (p *producer) produce() {
	pool := p.pool
	for p.dueAt == pool.now() && pool.err == nil {
		p.offerNext()
		if err := p.advance(); err != nil {
			pool.Fail(fmt.Errorf("producer %q: %w", p.Name, err))
		}
		if p.dueAt == pool.now() {
			pool.FlushIfFull()
		}
	}
	if pool.err == nil {
		p.startSends()
		p.awaitNextMessage()
	}
}

func (p *producer) offerNext() {
	var row *model.Arrival
	if p.Replay != nil {
		row = &p.row
	}
	m := p.template.produce(p.pool.now(), p.number, row)
	p.offer(m, 0)
	if p.ClaimCheck != nil && m.isBlob() {
		p.record(model.EventClaimCheck, p.to, m.id).Span = p.ClaimCheck.Latency
		p.pool.Clock.After(p.ClaimCheck.Latency, event(uploadDone, uint32(m.id), 0))
		return
	}
	p.enqueue(m)
}

func (p *producer) onUploaded(m offered) {
	p.enqueue(m)
	p.startSends()
}

// enqueue has a message wait for a free send, unless it needs none.
func (p *producer) enqueue(m offered) {
	id := m.id
	if p.to.server != nil {
		p.endSend(id, p.to, p.to.server.callDirectly(id))
		return
	}
	if status := p.checkSend(m); status != model.None {
		p.endSend(id, p.to, status)
		return
	}
	if p.first == 0 {
		p.first = id
	} else {
		p.pool.catalog.at(p.last).Next = id
	}
	p.last = id
}

// startSends starts as many sends as the producer may have on their way.
func (p *producer) startSends() {
	for p.first != 0 && (p.MaxConcurrentSends == 0 || p.sending < p.MaxConcurrentSends) {
		c := p.newCall(producerSend, p.to.sendOperation(), p.to)
		last := p.pool.catalog.at(p.first)
		if p.BatchSize > 1 && last.Next != 0 && p.to.Service == model.ServiceBus {
			last = p.lastInBatch(last)
		}
		c.first, p.first, last.Next = p.first, last.Next, 0
		p.sending++
		p.pool.producing++
		c.start()
	}
}

// lastInBatch returns the last of the waiting messages that fits in one send, as TryAddMessage decides (SB-SEND-4).
func (p *producer) lastInBatch(first offered) offered {
	sizeAt := func(m offered, position message.Position) int64 {
		var e message.Envelope
		m.fillEnvelope(&e, position)
		return e.Size + e.Overhead
	}
	last, room := first, p.pool.Scenario.ServiceBus.Tier.MaxBatchSize()-sizeAt(first, message.FirstInBatch)
	for count := 1; count < min(p.BatchSize, model.MaxBatchCount) && last.Next != 0; count++ {
		m := p.pool.catalog.at(last.Next)
		room -= sizeAt(m, message.LaterInBatch)
		if room < 0 {
			break
		}
		last = m
	}
	return last
}

// serve is only for cancellations: every client's sends are served by [call.serveSend].
func (p *producer) serve(c *call) {
	if c.onServiceBus() {
		c.reply(p.client.CancelScheduled(c.to.ID, c.extra.sequences[0]))
	} else {
		c.reply(p.client.DeleteMessage(c.to.ID, &message.Delivery{Token: c.extra.receipt}, model.CancelledBySender)) // SQ-POP-6
	}
}

func (p *producer) onCallDone(c *call) {
	if c.purpose == cancelScheduled {
		return
	}
	if p.Cancel != nil && c.status == model.None {
		p.planCancellations(c)
	}
	c.endSends(c.status)
	p.sending--
	p.pool.producing--
	p.startSends()
}

// cancellation is a scheduled message that its sender will take back.
type cancellation struct {
	by       *producer
	sequence int64         // on Service Bus
	receipt  message.Token // on Storage
}

func (p *producer) planCancellations(c *call) {
	pool := p.pool
	for i, id := 0, c.first; id != 0; i, id = i+1, pool.catalog.at(id).Next {
		if !pool.caseDraws.Draw(pool.catalog.at(id).drawKey(), 0).Chance(p.Cancel.Chance) {
			continue
		}
		if p.Cancel.When != nil {
			pool.catalog.store.Describe(id, &pool.view)
			if !pool.matches(p.Cancel.When, id, "producer", p.Name) {
				continue
			}
		}
		index, planned := pool.cancels.New()
		*planned = cancellation{by: p, receipt: c.extra.receipt}
		if c.onServiceBus() {
			planned.sequence = c.extra.sequences[i]
		}
		pool.Clock.After(p.Cancel.After, event(cancelDue, index, 0))
	}
}

func (planned *cancellation) start(index uint32) {
	p, op := planned.by, model.OpCancelScheduled
	if p.to.Service == model.Storage {
		op = model.OpDeleteMessage
	}
	c := p.newCall(cancelScheduled, op, p.to)
	extra := c.more()
	extra.sequences, extra.receipt = append(extra.sequences[:0], planned.sequence), planned.receipt
	p.pool.cancels.Free(index)
	c.start()
}
