package bench

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/bench/internal/product"
	"example.com/queuelab/bench/internal/workload"
)

var idleDays = flag.Int("idle-days", DaysInYear, "the length of BenchmarkIdleYear, two or more")

func BenchmarkRoundTrips(b *testing.B) {
	b.Run("model=queuelab", func(b *testing.B) { timeJob(b, RoundTrips(messages)) })
	b.Run("model=heap", func(b *testing.B) {
		for b.Loop() {
			workload.HeapRoundTrips(messages)
		}
		reportPerMessage(b, messages)
	})
}

func BenchmarkIdleYear(b *testing.B) { timeJob(b, IdleDays(*idleDays)) }

func TestConstantsAreThoseOfTheFiles(t *testing.T) {
	assert.Equal(t, roundTripsFile, withMessages(roundTripsFile, RoundTripMessages))
	assert.Equal(t, idleYearFile, withMessages(idleYearFile, DaysInYear))
}

func TestEveryMessageWaitsForTheLateConsumer(t *testing.T) {
	job := LateConsumer(2000)
	require.Contains(t, job.YAML, "peakBacklog: 2000")
	require.Contains(t, job.YAML, "size: 100")
	scenario, err := job.Load()
	require.NoError(t, err)
	_, err = product.Run(scenario)
	assert.NoError(t, err)
}
