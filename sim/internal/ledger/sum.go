package ledger

import (
	"math/bits"
	"time"

	"example.com/queuelab/sim/model"
)

// uint128 is a sum of nanoseconds in 128 bits: 64 would overflow at a million waits of three hours.
type uint128 struct{ high, low uint64 }

func (w *uint128) add(d time.Duration) { w.merge(uint128{0, uint64(d)}) }

func (w *uint128) addProduct(n int64, d time.Duration) {
	high, low := bits.Mul64(uint64(n), uint64(d))
	w.merge(uint128{high, low})
}

func (w *uint128) merge(other uint128) {
	var carry uint64
	w.low, carry = bits.Add64(w.low, other.low, 0)
	w.high += other.high + carry
}

func (w uint128) times(n int64) uint128 {
	high, low := bits.Mul64(w.low, uint64(n))
	return uint128{w.high*uint64(n) + high, low}
}

// over divides, to the nearest whole number. The sum must be of at most n terms, so that the quotient fits.
func (w uint128) over(n int64) int64 {
	w.merge(uint128{0, uint64(n / 2)})
	quotient, _ := bits.Div64(w.high, w.low, uint64(n))
	return int64(quotient)
}

func (w uint128) float() float64 {
	return float64(float64(w.high)*0x1p64) + float64(w.low) // The outer conversion forbids a fused multiply-add.
}

// durationSum is a sum of durations, and their number.
type durationSum struct {
	sum   uint128
	count int64
}

func (t *durationSum) add(d time.Duration) {
	t.sum.add(d)
	t.count++
}

func (t *durationSum) merge(other durationSum) {
	t.sum.merge(other.sum)
	t.count += other.count
}

func (t *durationSum) mean() model.Figure {
	if t.count == 0 {
		return model.Figure{}
	}
	return model.TimeFigure(time.Duration(t.sum.over(t.count)))
}
