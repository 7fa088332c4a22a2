package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// plan is a scenario's clients, as client/Plan.cs reads them. Durations are seconds.
type plan struct {
	Twin             string
	ConnectionString string
	Zero             time.Time
	Producers        []producerPlan
	Consumers        []consumerPlan
}

type retryPlan struct {
	Fixed                       bool
	MaxRetries                  int
	Delay, MaxDelay, TryTimeout float64
}

type producerPlan struct {
	To                            string
	Retry                         retryPlan
	BatchSize, MaxConcurrentSends int
	Offers                        []offer
}

type offer struct {
	At      float64
	ID      string `json:"Id"`
	Session *string
}

type consumerPlan struct {
	From                       string
	Retry                      retryPlan
	Start                      float64
	ReceiveAndDelete           bool
	Concurrency, PrefetchCount int
	MaxAutoLockRenewalDuration float64
	AutoCompleteMessages       bool
	Sessions                   *sessionPlan
	Steps                      map[string][]step // by message id, and then by delivery count from 1
}

type sessionPlan struct {
	IdleTimeout        float64
	MaxConcurrentCalls int
	IDs                []string `json:"Ids"`
}

// step is what the handler does with one delivery.
type step struct {
	Work float64
	Then string
}

// newPlan takes the messages from the offers of a simulated run, since only the scenario decides those.
func newPlan(s *model.Scenario, offers []model.Event) (plan, error) {
	p := plan{Producers: []producerPlan{}, Consumers: []consumerPlan{}}
	if s.Until == model.Never {
		return p, errors.New("a twin needs until")
	}
	for _, producer := range s.Producers {
		planned := producerPlan{producer.To, newRetryPlan(producer.Retry), producer.BatchSize, producer.MaxConcurrentSends, nil}
		for _, e := range offers {
			if e.Producer == producer.Name {
				planned.Offers = append(planned.Offers, newOffer(e))
			}
		}
		p.Producers = append(p.Producers, planned)
	}
	for i := range s.Consumers {
		planned, err := newConsumerPlan(s, &s.Consumers[i], offers)
		if err != nil {
			return p, fmt.Errorf("consumer %s: %w", s.Consumers[i].Name, err)
		}
		p.Consumers = append(p.Consumers, slices.Repeat([]consumerPlan{planned}, s.Consumers[i].Instances)...)
	}
	return p, nil
}

func newOffer(e model.Event) offer {
	o := offer{At: e.At.Seconds(), ID: e.Message}
	if e.Session != "" {
		o.Session = &e.Session
	}
	return o
}

func newRetryPlan(r model.Retry) retryPlan {
	return retryPlan{r.Fixed, r.MaxRetries, r.Delay.Seconds(), r.MaxDelay.Seconds(), r.TryTimeout.Seconds()}
}

func newConsumerPlan(s *model.Scenario, c *model.Consumer, offers []model.Event) (consumerPlan, error) {
	p := consumerPlan{
		From: c.From, Retry: newRetryPlan(c.Retry), Start: c.Start.Seconds(), ReceiveAndDelete: c.Mode == model.ReceiveAndDelete,
		Concurrency: c.Concurrency, PrefetchCount: c.PrefetchCount, MaxAutoLockRenewalDuration: c.MaxAutoLockRenewalDuration.Seconds(),
		AutoCompleteMessages: c.AutoCompleteMessages, Steps: map[string][]step{},
	}
	at := slices.IndexFunc(s.Queues, func(q model.Queue) bool { return q.Name == c.From && q.Service == model.ServiceBus })
	if at < 0 || c.Host != model.SDK || c.Batched {
		return p, errors.New("the real client is a processor on a Service Bus queue, with no batches and no Functions host")
	}
	queue := &s.Queues[at]
	if queue.RequiresSession {
		p.Sessions = &sessionPlan{c.SessionIdleTimeout.Seconds(), c.MaxConcurrentCallsPerSession, c.SessionIDs}
	}
	for _, e := range offers {
		for count := range queue.MaxDeliveryCount {
			e.Fields.DeliveryCount = int64(count + 1)
			next, err := stepFor(c, e.Fields)
			if err != nil {
				return p, err
			}
			p.Steps[e.Message] = append(p.Steps[e.Message], next)
		}
	}
	return p, nil
}

// stepFor applies the first of a consumer's cases that matches.
func stepFor(c *model.Consumer, m *filter.Message) (step, error) {
	work, then := &c.Work, model.ThenComplete
	for _, k := range c.Handle {
		if k.Chance < 1 || k.During != model.Always() || k.Send != nil || k.Then > model.ThenDeadLetter {
			return step{}, errors.New("the real handler has no chance, during, send, defer or crash")
		}
		if k.When != nil {
			result, err := k.When.Match(m, nil)
			if err != nil {
				return step{}, err
			}
			if result != filter.True {
				continue
			}
		}
		if then = k.Then; k.Work != nil {
			work = k.Work
		}
		break
	}
	if work.Shape != model.Constant {
		return step{}, errors.New("the real handler's work does not vary")
	}
	return step{work.A.Seconds(), then.String()}, nil
}

// restartedAt is the plan of a process that starts again after a crash. What was due before then is not sent again.
func (p plan) restartedAt(at time.Duration) plan {
	p.Producers = slices.Clone(p.Producers)
	for i := range p.Producers {
		offers := &p.Producers[i].Offers
		*offers = slices.DeleteFunc(slices.Clone(*offers), func(o offer) bool { return o.At < at.Seconds() })
	}
	return p
}
