package ledger

import (
	"math/bits"
	"time"

	"example.com/queuelab/sim/model"
)

// Each doubling of time is cut into 128 buckets, so the durations in a bucket differ by less than 0.8%.
const bucketBits = 7

// histogram gives percentiles of durations. Its layout is an HDR histogram's, with two differences that the library
// lacks: an octave takes memory only once it is used, since a topic may have 2,000 subscriptions; and a percentile is a
// duration that did occur, so that a run in which all take 30s says 30s.
type histogram struct {
	durationSum
	longest time.Duration
	octaves []*octave
}

type octave [1 << bucketBits]bucket

type bucket struct {
	count   int64
	longest time.Duration
}

// bucketID names a bucket; 0 is none.
type bucketID uint16

const bucketIDs = (64-bucketBits)<<bucketBits + 1

func (h *histogram) add(d time.Duration) bucketID {
	h.durationSum.add(d)
	h.longest = max(h.longest, d)
	n := bits.Len64(uint64(d) >> bucketBits) // Octaves 0 and 1 count single nanoseconds.
	if n >= len(h.octaves) || h.octaves[n] == nil {
		h.open(n)
	}
	i := int(d >> max(n-1, 0) & (1<<bucketBits - 1))
	b := &h.octaves[n][i]
	b.count++
	b.longest = max(b.longest, d)
	return bucketID(n<<bucketBits + i + 1)
}

// remove takes durations out of the percentiles. The sum and the longest stay as they were.
func (h *histogram) remove(id bucketID, count int64) {
	if id != 0 && count > 0 {
		h.octaves[(id-1)>>bucketBits][(id-1)&(1<<bucketBits-1)].count -= count
		h.count -= count
	}
}

func (h *histogram) open(n int) {
	if h.octaves == nil {
		h.octaves = make([]*octave, 64-bucketBits)
	}
	if h.octaves[n] == nil {
		h.octaves[n] = new(octave)
	}
}

func (h *histogram) merge(other *histogram) {
	h.durationSum.merge(other.durationSum)
	h.longest = max(h.longest, other.longest)
	for n, from := range other.octaves {
		if from == nil {
			continue
		}
		h.open(n)
		for i := range from {
			b := &h.octaves[n][i]
			b.count += from[i].count
			b.longest = max(b.longest, from[i].longest)
		}
	}
}

// A share is a fraction, multiplied by shareScale.
const shareScale = 10_000

// quantiles returns, for each of the ascending shares, the least duration that this share does not exceed.
func (h *histogram) quantiles(shares ...int64) []model.Quantile {
	if h.count == 0 {
		return nil
	}
	found := make([]model.Quantile, 0, len(shares))
	var seen int64
	for _, o := range h.octaves {
		for i := 0; o != nil && i < len(o); i++ {
			seen += o[i].count
			for len(shares) > 0 && seen > 0 && seen*shareScale >= shares[0]*h.count {
				found = append(found, model.Quantile{Fraction: float64(shares[0]) / shareScale, Latency: o[i].longest})
				shares = shares[1:]
			}
		}
	}
	return found
}

func (h *histogram) percentile(percent int64) model.Figure {
	if h.count == 0 {
		return model.Figure{}
	}
	return model.TimeFigure(h.quantiles(percent * shareScale / 100)[0].Latency)
}

// longestOf returns the longest of the n shortest durations, or [model.Never] if there are fewer.
func (h *histogram) longestOf(n int64) time.Duration {
	for _, o := range h.octaves {
		for i := 0; o != nil && i < len(o); i++ {
			n -= o[i].count
			if n <= 0 {
				return o[i].longest
			}
		}
	}
	return model.Never
}

// curve is the whole distribution, for a chart: each percent, and then the tail.
func (h *histogram) curve() []model.Quantile {
	var shares []int64
	for share := int64(0); share < shareScale; share += shareScale / 100 {
		shares = append(shares, share)
	}
	return h.quantiles(append(shares, 9_950, 9_990, 9_999, shareScale)...)
}
