package container

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func TestTimelineGivesTheWindowsThatContainTheTime(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var timeline Timeline
	var windows [][2]time.Duration
	for now := time.Duration(0); now < 2000; now += time.Duration(random.IntN(3)) {
		for range random.IntN(2) { // Some are empty, and some have begun or ended already.
			from := now + time.Duration(random.IntN(100)-20)
			to := from + time.Duration(random.IntN(30)-2)
			windows = append(windows, [2]time.Duration{from, to})
			timeline.Add(from, to)
		}
		var want []uint32
		for i, w := range windows {
			if w[0] <= now && now < w[1] {
				want = append(want, uint32(i))
			}
		}
		got := timeline.Open(now)
		require.True(t, slices.Equal(want, got), "at %d: %v, not %v", now, got, want)
	}
}
