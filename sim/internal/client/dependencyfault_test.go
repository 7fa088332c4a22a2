package client

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/model"
)

func TestWorstFaultIsTheSlowestThatLasts(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var faults dependencyFaults
	for now := time.Duration(0); now < 3000; now += time.Duration(random.IntN(3)) {
		if random.IntN(8) == 0 {
			at, lasts := now+time.Duration(random.IntN(100)), time.Duration(random.IntN(40))
			faults.add(&model.Fault{At: at, For: lasts, By: float64(1+random.IntN(9)) / 2})
		}
		var want, got float64
		for _, f := range faults.all {
			if f.At <= now && now < f.At+f.For {
				want = max(want, f.By)
			}
		}
		if f := faults.worst(now); f != nil {
			got = f.By
		}
		require.Equal(t, want, got, "at %d", now)
	}
}
