package bench

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/bench/internal/product"
	"example.com/queuelab/bench/internal/workload"
)

// One operation is a whole run, so these report the time per message too.
const messages = 500_000

func BenchmarkRoundTrips(b *testing.B) { timeModels(b, RoundTrips, workload.HeapRoundTrips) }

func BenchmarkPeekLock(b *testing.B) { timeModels(b, PeekLock, workload.HeapPeekLock) }

func timeModels(b *testing.B, ours func(messages int) product.Job, baseline func(messages int) workload.Outcome) {
	b.Run("model=queuelab", func(b *testing.B) { timeJob(b, ours(messages)) })
	b.Run("model=heap", func(b *testing.B) {
		for b.Loop() {
			baseline(messages)
		}
		reportPerMessage(b, messages)
	})
}

func BenchmarkFeature(b *testing.B) {
	for _, job := range product.Features(messages / 2) {
		b.Run(job.Name, func(b *testing.B) { timeJob(b, job) })
	}
}

func BenchmarkGrowth(b *testing.B) {
	for _, d := range product.Dimensions {
		for _, job := range []product.Job{d.Job(d.Size, messages), d.Job(10*d.Size, messages)} {
			b.Run(job.Name, func(b *testing.B) { timeJob(b, job) })
		}
	}
	for _, shape := range product.GrowthShapes {
		for _, size := range []int{shape.Size, 10 * shape.Size} {
			job := shape.Job(size)
			b.Run(job.Name, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					require.NoError(b, shape.Run(job))
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*size), "ns/unit")
			})
		}
	}
}

func TestGrowthShapesDoTheirWork(t *testing.T) {
	for _, shape := range product.GrowthShapes {
		assert.NoError(t, shape.Run(shape.Job(shape.Size/10)), shape.Name)
	}
}

func timeJob(b *testing.B, job product.Job) {
	scenario, err := job.Load()
	require.NoError(b, err)
	b.ReportAllocs()
	offered := 0
	for b.Loop() {
		result, err := product.Run(scenario)
		require.NoError(b, err)
		offered = product.Messages(result)
	}
	reportPerMessage(b, offered)
}

func reportPerMessage(b *testing.B, messages int) {
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*messages), "ns/message")
}

// A run allocates to set itself up and when its backlog sets a record, but not for a message.
func TestMoreMessagesAllocateNoMore(t *testing.T) {
	const few, many = 20_000, 60_000
	allocations := func(job product.Job) int64 {
		scenario, err := job.Load()
		require.NoError(t, err)
		scenario.Expect = nil // Some hold only for a long run.
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err = product.Run(scenario)
		runtime.ReadMemStats(&after)
		require.NoError(t, err)
		return int64(after.Mallocs - before.Mallocs)
	}
	short, long := append(product.Features(few), PeekLock(few)), append(product.Features(many), PeekLock(many))
	for i := range short {
		assert.Less(t, allocations(long[i])-allocations(short[i]), int64(many-few)/100, short[i].Name)
	}
}
