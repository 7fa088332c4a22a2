package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/bench/internal/workload"
	"example.com/queuelab/bench/peers/internal/child"
)

func TestErlangAgreesWithClosedForms(t *testing.T) {
	assert.InDelta(t, 1/(1-0.9), 1+meanWait(0.9, 1, 1), 1e-9)
	assert.InDelta(t, 1/(1-0.9*0.9), 1+meanWait(1.8, 1, 2), 1e-9)
}

func TestChecksRefuseOtherWork(t *testing.T) {
	const messages = 200_000
	honest := workload.HeapPeekLock(messages)
	require.NoError(t, checkPeekLock(messages)(child.Reply{Outcome: honest}))
	for name, cheat := range map[string]func(*workload.Outcome){
		"drops a message": func(o *workload.Outcome) { o.Completed-- },
		"never fails":     func(o *workload.Outcome) { o.Deliveries = messages },
		"never queues":    func(o *workload.Outcome) { o.LatencyMean = 1.01 },
	} {
		outcome := honest
		cheat(&outcome)
		assert.Error(t, checkPeekLock(messages)(child.Reply{Outcome: outcome}), name)
	}

	hold := child.Reply{Count: 100_000, Clock: workload.EngineHold(900, workload.Exponential).Fire(100_000).Seconds()}
	assert.NoError(t, checkHold(900)(hold))
	assert.Error(t, checkHold(1000)(hold))
}

func TestRoundTripCheckRefusesFewerLegs(t *testing.T) {
	const messages = 3_000_000
	honest, check := workload.HeapRoundTrips(messages), checkRoundTrips(messages)
	require.NoError(t, check(child.Reply{Outcome: honest}))

	unanswered, instant := honest, honest
	unanswered.Acknowledged = 0
	instant.LatencyMean = meanWait(workload.TripArrivalsPerSecond, runsPerMessage, workload.Workers) + runsPerMessage
	assert.Error(t, check(child.Reply{Outcome: unanswered}))
	assert.Error(t, check(child.Reply{Outcome: instant}))
}

func TestRatiosPairTheRounds(t *testing.T) {
	taking := func(count int, seconds ...float64) *trial {
		var t trial
		for _, s := range seconds {
			t.replies = append(t.replies, reply{Reply: child.Reply{Count: count, Seconds: s}})
		}
		return &t
	}
	fast, slow := taking(8e6, 1, 4, 2), taking(2e6, 1, 3, 6)
	assert.Equal(t, "4.0 (2.0–8.0)", fast.rate().text(""))
	assert.Equal(t, "4.0× (3.0–12)", fast.against(slow).text("×"))
}

func TestOnlyTheFiguresAreReplaced(t *testing.T) {
	page, err := replaceFigures([]byte("above\n"+figuresBegin+"old\n"+figuresEnd+"below\n"), "new\n")
	require.NoError(t, err)
	assert.Equal(t, "above\n"+figuresBegin+"\nnew\n\n"+figuresEnd+"below\n", string(page))

	_, err = replaceFigures([]byte("above\n"+figuresEnd), "new\n")
	assert.Error(t, err)
}
