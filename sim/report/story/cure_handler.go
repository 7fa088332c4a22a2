package story

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// Cures for what a handler does: failing, repeating, and working out of order.

func usePeekLock(in *cureInput) model.Cure {
	return cure("Keep each message locked until its work is done", set(in.consumer.Path(), "mode", "peek-lock"))
}

func delayAttempts(in *cureInput) model.Cure {
	c := in.consumer
	// A copy would break a session's order, or reach other subscriptions.
	copyDoesHarm := in.entity.RequiresSession || in.entity.Kind == model.SubscriptionEntity && len(in.entity.Owner.Children) > 1
	switch onServiceBus := in.entity.Service == model.ServiceBus; {
	case c.BackOff != nil, onServiceBus && !copyDoesHarm && !in.entity.IsSideQueue() && c.Mode == model.PeekLock:
		return backOffPast(in)
	case onServiceBus:
		return cure("Stop receiving while the dependency is down")
	}
	if c.MaxDequeueCount < 2 {
		return model.Cure{}
	}
	delay := roundUp(in.limit/time.Duration(c.MaxDequeueCount-1) + time.Second)
	if delay > model.MaxVisibilityTimeout || delay <= c.VisibilityTimeout {
		return model.Cure{}
	}
	return cure("Spread the attempts over more time than the outage lasts",
		set(c.Path(), "visibilityTimeout", units.FormatMoment(delay)))
}

func settleSingly(in *cureInput) model.Cure {
	if !in.consumer.AutoCompleteMessages {
		return cure("Catch each message's error in the function, and go on to the next")
	}
	return cure("Let the function complete each message itself", set(in.consumer.Path(), "autoCompleteMessages", "false"))
}

func limitDequeues(in *cureInput) model.Cure {
	const advice = "Move it to a poison queue after a few attempts"
	if model.PoisonQueueOf(in.entity.Name) == "" {
		return cure(advice)
	}
	return cure(advice, set(in.consumer.Path(), "maxDequeueCount", strconv.Itoa(model.FunctionsMaxDequeueCount)))
}

func countAttempts(*cureInput) model.Cure {
	return cure("Count the attempts in the session's state before the work, and dead-letter it after a few")
}

func fetchDeferred(*cureInput) model.Cure {
	return cure("Keep the sequence number where a crash cannot lose it, and fetch the message when it can be handled")
}

func useTransaction(in *cureInput) model.Cure {
	c := in.consumer
	mayReplyToStorage := slices.ContainsFunc(in.Configured(), func(q *topology.Entity) bool { return q.Service == model.Storage })
	if c.Mode != model.PeekLock || in.ServiceBus.Tier == model.Basic {
		return model.Cure{}
	}
	var settings []setting
	for i, k := range c.Handle {
		outside := slices.ContainsFunc(k.Send, func(s model.Send) bool {
			return s.Reply && mayReplyToStorage || in.Entity(s.To).Service == model.Storage
		})
		switch {
		case outside: // SB-TX-7
			return model.Cure{}
		case len(k.Send) > 0 && !k.Transaction:
			settings = append(settings, set(c.CasePath(i), "transaction", "true"))
		}
	}
	if len(settings) == 0 {
		return model.Cure{}
	}
	if !c.EnableCrossEntityTransactions {
		settings = append(settings, set(c.Path(), "enableCrossEntityTransactions", "true"))
	}
	return cure("Make the send and the completion one transaction", settings...)
}

func separateReplies(in *cureInput) model.Cure {
	if !in.entity.RequiresSession || len(in.entity.ExternalReaders) > 0 {
		return cure("Give each requester its own queue (replyTo) or its own session (replyToSessionId)")
	}
	const advice = "Let each requester accept its own session by name"
	var settings []setting
	for _, c := range in.entity.Readers {
		session := in.Producer(c.RepliesFor).Message.System[filter.ReplyToSessionID]
		if c.Host == model.Functions || session.Kind != model.Literal {
			return cure(advice)
		}
		settings = append(settings, set(c.Path(), "sessionIds", fmt.Sprintf("[%q]", session.Literal.Text())))
	}
	return cure(advice, settings...)
}

func requireSessions(in *cureInput) model.Cure {
	if in.traffic(in.entity).withoutSession || in.entity.IsSideQueue() || len(in.entity.ExternalReaders) > 0 {
		return model.Cure{} // Nobody has asked for an order, or some messages or receives would be refused.
	}
	settings := append(in.toStandard(), set(in.entity.Path(), "requiresSession", "true")) // fixed at creation (SB-LIM-7)
	for _, c := range in.entity.Readers {
		path := c.Path()
		settings = append(settings,
			remove(path, "isSessionsEnabled"), remove(path, "maxConcurrentSessions"), remove(path, "maxConcurrentCallsPerSession"))
		if c.PrefetchCount > 0 { // SB-PRE-7
			settings = append(settings, set(path, "prefetchCount", "0"))
		}
		// The default would keep other sessions waiting for minutes.
		settings = append(settings, set(path, "sessionIdleTimeout", "1s"))
	}
	return cure("To keep order, create "+in.entity.Name+" with sessions", settings...)
}

func oneCallPerSession(in *cureInput) model.Cure {
	return cure("Run one message of a session at a time", set(in.consumer.Path(), "maxConcurrentCallsPerSession", "1"))
}
