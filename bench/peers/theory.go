package main

import (
	"errors"
	"fmt"
	"math"

	"example.com/queuelab/bench/internal/workload"
	"example.com/queuelab/bench/peers/internal/child"
)

// The contenders draw different numbers, so each is held to theory, within about five standard deviations.

// checkHold knows that with exponential delays of mean 1 s, events are a Poisson process at pending a second.
func checkHold(pending int) func(child.Reply) error {
	return func(r child.Reply) error {
		count := float64(r.Count)
		return near("the simulated time", r.Clock, count/float64(pending), 5/math.Sqrt(count))
	}
}

// runsPerMessage is the mean of a geometric number: a message is run until it does not fail.
const runsPerMessage = 1 / (1 - workload.FailureChance)

// checkPeekLock knows that a message's runs add up to an exponential time, which makes the system an M/M/c queue.
func checkPeekLock(messages int) func(child.Reply) error {
	service := workload.MeanWork.Seconds() * runsPerMessage
	return checkMessages(messages, meanWait(workload.ArrivalsPerSecond, service, workload.Workers)+service)
}

// checkRoundTrips also wants a reply to every send, as that leg leaves no mark on latency.
func checkRoundTrips(messages int) func(child.Reply) error {
	check := checkMessages(messages, roundTripLatency())
	return func(r child.Reply) error {
		return errors.Join(check(r), near("the number acknowledged", float64(r.Acknowledged), float64(messages), 0))
	}
}

// roundTripLatency sees the system from the broker, where a delivery takes a worker away for the work and four legs: the
// receive's reply, both of the settlement, and the next receive's way in. That makes an M/G/c queue, whose wait is that of
// M/M/c times (1 + v)/2, where v is the service's variance over its squared mean (Allen and Cunneen). The rule is exact for
// v = 1, and here v is 0.93. One leg fewer would shorten the wait by a tenth.
func roundTripLatency() float64 {
	work, leg := workload.MeanWork.Seconds(), workload.Leg.Seconds()
	delivery := work + 4*leg
	service := runsPerMessage * delivery
	// Of a sum of a geometric number of deliveries.
	variance := runsPerMessage*work*work + workload.FailureChance*service*service
	wait := meanWait(workload.TripArrivalsPerSecond, service, workload.Workers) * (1 + variance/(service*service)) / 2
	// Latency starts a leg before the broker has the message, and ends three legs before the worker is back.
	return leg + wait + service - 3*leg
}

func checkMessages(messages int, latency float64) func(child.Reply) error {
	n := float64(messages)
	return func(r child.Reply) error {
		return errors.Join(
			near("the number completed", float64(r.Completed), n, 0),
			near("the number of deliveries", float64(r.Deliveries), n*runsPerMessage, 5*math.Sqrt(workload.FailureChance/n)),
			// At 90% utilisation, some two hundred messages in a row have waits that depend on each other.
			near("the mean latency", r.LatencyMean, latency, 5*math.Sqrt(200/n)),
		)
	}
}

// meanWait is that of an M/M/c queue, by Erlang's C formula.
func meanWait(arrivalRate, service float64, servers int) float64 {
	load, c := arrivalRate*service, float64(servers)
	blocked := 1.0 // Erlang's B formula, by its recurrence.
	for k := 1.0; k <= c; k++ {
		blocked = load * blocked / (k + load*blocked)
	}
	waits := blocked / (1 - load/c*(1-blocked))
	return waits * service / (c - load)
}

func near(what string, got, want, tolerance float64) error {
	if math.Abs(got-want) <= tolerance*want {
		return nil
	}
	return fmt.Errorf("%s is %g, but theory gives %g ± %.2g", what, got, want, tolerance*want)
}
