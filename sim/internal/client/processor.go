package client

import (
	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// processor is the SDK's ServiceBusProcessor, or the Functions host's Service Bus trigger.
type processor struct {
	baseDriver
	receivers    []*receiver
	renews       bool                   // its locks
	freeSessions container.Ring[string] // those of sessionIds that it does not hold
	fetchesAhead int                    // deferred messages that it is going to fetch
}

func newProcessor(in *instance) *processor {
	c := in.consumer
	p := &processor{baseDriver: baseDriver{in}}
	p.renews = c.MaxAutoLockRenewalDuration > 0 && !c.Batched && (c.sessions || !c.takes) // FN-SB-10
	receivers := c.Receivers(c.sessions)
	handlersEach := c.Handlers(model.ServiceBus) / receivers
	if c.SessionIDs != nil {
		receivers = min(receivers, len(c.SessionIDs))
	}
	for range receivers {
		r := &receiver{processor: p, in: in, index: uint32(len(c.pool.receivers))}
		r.handlers, r.prefetch.receiver = in.addHandlers(handlersEach, r), r
		if c.PrefetchCount > 0 {
			r.prefetch.places, r.prefetch.group = c.PrefetchPlaces(handlersEach)
		}
		p.receivers, c.pool.receivers = append(p.receivers, r), append(c.pool.receivers, r)
	}
	return p
}

func (p *processor) start() {
	p.freeSessions.Clear()
	for _, id := range p.consumer.SessionIDs {
		p.freeSessions.Push(id)
	}
	for _, r := range p.receivers {
		r.idle.pushAll(r.handlers)
		if p.consumer.sessions {
			r.acceptSession()
		} else {
			r.open()
		}
	}
}

func (p *processor) drain() {
	for _, r := range p.receivers {
		r.drain()
	}
}

func (p *processor) stop() {
	for _, r := range p.receivers {
		r.reset()
	}
	p.pool.open -= p.fetchesAhead
	p.fetchesAhead = 0
}

// onOutage loses the sessions (SB-SESS-9) and the prefetched messages (SB-PRE-12).
func (p *processor) onOutage() {
	for _, r := range p.receivers {
		r.onLinkBroken()
		r.prefetch.topUp()
	}
}

func (p *processor) onDisconnect() {
	for _, r := range p.receivers {
		r.onLinkBroken()
		p.client.Detach(r.accept.link)
		for _, h := range r.handlers {
			p.client.Detach(h.receive.link)
		}
		if p.consumer.PrefetchCount > 0 {
			r.prefetch.onDisconnect()
		}
	}
}

// next follows SB-PROC-2.
func (p *processor) next(h *handler) {
	if h.renewing != nil {
		h.endRenewal()
	}
	switch r := h.receiver; {
	case !h.done.empty():
		p.endBatch(h)
	case h.toFetch.Len() > 0 && !p.stopping:
		r.fetchDeferred(h)
	case !r.prefetch.buffer.empty(): // even one whose lock has expired (SB-PRE-3)
		r.prefetch.handOver(h, r.prefetch.buffer.pop())
	case r.phase != open:
		r.idle.push(h)
		r.closeIfIdle()
	case p.consumer.PrefetchCount > 0:
		r.idle.push(h)
		r.prefetch.await(1)
		r.prefetch.reopen()
	default:
		h.newCall(receiveMessages, model.OpReceive, nil).start()
	}
}

// serve and onCallDone are for all but receives and settlements, which a [call] passes on by itself.
func (p *processor) serve(c *call) {
	switch r, id := c.receiver, c.to.ID; c.purpose {
	case prefetchCredit:
		r.prefetch.serve(c)
	case receiveDeferred: // It is always locked, whatever the consumer's mode.
		p.client.ReceiveDeferred(id, model.PeekLock, r.session.Token, c.extra.sequences[:1], c)
	case scheduleCopy:
		c.reply(p.serveCopy(c))
	case renewLock, releaseMessage:
		until, status := p.client.Settle(id, &message.Settlement{Delivery: &c.delivery.Delivery, How: c.op})
		c.more().lockedUntil = until
		c.reply(status)
	case commitTransaction:
		c.reply(p.serveCommit(c))
	default:
		r.serveSession(c)
	}
}

func (p *processor) onCallDone(c *call) {
	switch r := c.receiver; c.purpose {
	case prefetchCredit:
		r.prefetch.onReceived(c)
	case receiveDeferred:
		r.onFetched(c)
	case renewLock:
		p.onRenewed(c)
	case scheduleCopy:
		p.onCopyScheduled(c)
	case commitTransaction:
		p.onCommitted(c)
	case acceptSession:
		r.onAccepted(c)
	case renewSessionLock:
		r.onSessionRenewed(c)
	case closeSession:
		r.returnSessionID()
		r.acceptSession()
	case readSessionState:
		r.onStateRead(c)
	case writeSessionState:
		p.settle(c.handler)
	}
}
