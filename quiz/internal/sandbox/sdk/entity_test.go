package sdk

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// The service's default window is 10 minutes, and that of .NET's options is 1 minute (SB-CFG-7).
func TestCSharpGetsTheWindowThatTheSandboxUses(t *testing.T) {
	on, off := Setting{"requiresDuplicateDetection", filter.Bool(true)}, Setting{"requiresDuplicateDetection", filter.Bool(false)}
	hour := Setting{"duplicateDetectionHistoryTimeWindow", filter.Duration(time.Hour)}
	for _, kind := range []model.EntityKind{model.QueueEntity, model.TopicEntity} {
		cSharp := func(settings ...Setting) string {
			return Create(model.Entity{Service: model.ServiceBus, Kind: kind, Name: "orders"}, settings, nil).CSharp[0]
		}
		assert.Contains(t, cSharp(on), "TimeSpan.FromMinutes(10)")
		assert.Contains(t, cSharp(on, hour), "TimeSpan.FromHours(1)")
		assert.NotContains(t, cSharp(on, hour), "FromMinutes")
		assert.NotContains(t, cSharp(off), "Window")
	}
}
