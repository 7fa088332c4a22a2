package ledger

import (
	"slices"

	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/model"
)

// client is a producer, an instance of a consumer, or a client that is not simulated.
type client struct {
	*model.ClientDefinition
	delays bool // a producer whose messages may not be due when they are offered

	// Of a simulated instance.
	consumer *consumer
	reads    *entity
	present  bool
	stopMark int // the mark of the stop that it is in, from 1; 0: none
}

func (l *Ledger) clientOf(r *history.Record) *client {
	if uint(r.Client-1) < uint(len(l.clients)) {
		return &l.clients[r.Client-1]
	}
	return nil
}

// isReal reports whether a record is of a client that is not simulated.
func (l *Ledger) isReal(r *history.Record) bool {
	c := l.clientOf(r)
	return c != nil && !c.Simulated()
}

func (l *Ledger) learn(r *history.Record, d *model.Definition) {
	switch {
	case d == nil:
		l.reject(r, "it defines nothing")
	case d.Run != nil:
		l.run = *d.Run
	case d.Entity != nil:
		l.learnEntity(r, d.Entity)
	case d.Client != nil:
		l.learnClient(r, d.Client)
	}
}

func (l *Ledger) learnEntity(r *history.Record, d *model.EntityDefinition) {
	l.routesStale = true
	if int(d.ID) == len(l.entities)+1 {
		l.entities = append(l.entities, &entity{Entity: d.Entity, inVariant: d.Kind.CountsInVariant()})
	}
	if e := l.entityOf(r); e != nil {
		e.forwardTo = d.ForwardTo
	}
}

func (l *Ledger) learnClient(r *history.Record, d *model.ClientDefinition) {
	if int(d.ID) != len(l.clients)+1 {
		l.reject(r, "client %d is out of order", d.ID)
		return
	}
	l.clients = append(l.clients, client{ClientDefinition: d, delays: d.Producer != nil && isDelayed(&d.Producer.Message)})
	if d.Consumer == nil {
		return
	}
	e := l.entityOf(r)
	if e == nil {
		return
	}
	if n := len(e.consumers); n == 0 || e.consumers[n-1].Consumer != d.Consumer {
		l.learnConsumer(d.Consumer, e)
	}
	instance := &l.clients[d.ID-1]
	instance.consumer, instance.reads = e.consumers[len(e.consumers)-1], e
	instance.consumer.announced++
}

func (l *Ledger) learnConsumer(settings *model.Consumer, e *entity) {
	added := &consumer{Consumer: settings}
	if settings.Scale != nil {
		added.series = new(newSeries())
	}
	e.consumers, l.consumers = append(e.consumers, added), append(l.consumers, added)
	e.awaitStatesOf(settings)
	if e.inVariant && e.series == nil {
		e.series = new(newSeries())
	}
	l.routesStale, l.anyConsumer = true, true
	for _, c := range settings.Handle {
		l.handlersDelay = l.handlersDelay || slices.ContainsFunc(c.Send, func(s model.Send) bool { return isDelayed(&s.Message) })
	}
}

func isDelayed(t *model.Template) bool { return t.Delay > 0 || t.ScheduledAt > 0 }
