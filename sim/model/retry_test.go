package model_test

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/model"
)

func TestEachLibraryWaitsAsItsRuleSays(t *testing.T) {
	for _, c := range []struct {
		rule              string
		language          model.Language
		service           model.Service
		shortest, longest [3]float64 // seconds before each retry
	}{
		{"SB-RETRY-2", model.DotNet, model.ServiceBus, [3]float64{1.6, 3.2, 6.4}, [3]float64{1.664, 3.264, 6.464}},
		{"SB-LANG-3", model.Java, model.ServiceBus, [3]float64{4.8, 8.832, 17.664}, [3]float64{5.184, 10.368, 20.736}},
		{"SB-LANG-5", model.JavaScript, model.ServiceBus, [3]float64{30, 30, 30}, [3]float64{30, 30, 30}},
		{"SB-LANG-8", model.Python, model.ServiceBus, [3]float64{1.6, 3.2, 6.4}, [3]float64{1.6, 3.2, 6.4}},
		{"SB-LANG-10", model.Go, model.ServiceBus, [3]float64{3.2, 9.6, 22.4}, [3]float64{5.2, 15.6, 36.4}},
		{"SQ-RETRY-2", model.DotNet, model.Storage, [3]float64{0.64, 1.28, 2.56}, [3]float64{0.96, 1.92, 3.84}},
		{"SQ-LANG-1", model.Java, model.Storage, [3]float64{4, 12, 28}, [3]float64{4, 12, 28}},
		{"SQ-LANG-2", model.JavaScript, model.Storage, [3]float64{0, 4, 12}, [3]float64{0, 4, 12}},
		{"SQ-LANG-3", model.Python, model.Storage, [3]float64{15, 21, 39}, [3]float64{21, 27, 45}},
		{"SQ-LANG-4", model.Go, model.Storage, [3]float64{0.64, 1.92, 4.48}, [3]float64{1.04, 3.12, 7.28}},
	} {
		client := model.Client{Language: c.language}
		*client.RetryOn(c.service) = c.language.DefaultRetry(c.service)
		for k := range 3 {
			assert.InDelta(t, c.shortest[k], client.RetryWait(c.service, k+1, 0).Seconds(), 1e-6, c.rule)
			assert.InDelta(t, c.longest[k], client.RetryWait(c.service, k+1, math.MaxUint64).Seconds(), 1e-6, c.rule)
		}
		last := client.RetryWait(c.service, model.MaxRetries, math.MaxUint64)
		assert.True(t, last > 0 && last <= client.RetryOn(c.service).MaxDelay, "%s: %v", c.rule, last)
	}
}

func TestBackOffGrowsToItsLongestWait(t *testing.T) {
	b := model.BackOff{Delay: 10 * time.Second, Factor: 3, MaxDelay: 2 * time.Minute, MaxAttempts: 5}
	assert.Equal(t, 90*time.Second, b.DelayAfter(3))
	assert.Equal(t, 2*time.Minute, b.DelayAfter(model.MaxAttempts))
	assert.Equal(t, (10+30+90+120)*time.Second, b.Lasts())
}
