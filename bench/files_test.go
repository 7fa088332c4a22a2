package bench

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/bench/internal/product"
)

var idleDays = flag.Int("idle-days", DaysInYear, "the length of BenchmarkIdleYear, two or more")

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
