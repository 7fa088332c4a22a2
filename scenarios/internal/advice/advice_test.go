package advice_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/internal/advice"
	"example.com/queuelab/sim/model"
)

// Package scenarios tests every kind of finding, and runs its cures.

type noFile struct{}

func (noFile) HasKey(string, string) bool { return false }
func (noFile) IsMap(string) bool          { return true }

// Renewals come every 49.9 s for 5 minutes, so the last is at 299.4 s and the lock ends at 359.4 s (SB-PROC-6).
func TestAScenarioBuiltByHandGetsFindingsWithKeyPaths(t *testing.T) {
	findings := func(work time.Duration) []advice.Finding {
		namespace := model.DefaultNamespace()
		return advice.Check(&model.Scenario{
			Until: model.Never, ServiceBus: namespace, Queues: []model.Queue{namespace.DefaultQueue("jobs")},
			Consumers: []model.Consumer{{
				Name: "worker", From: "jobs", Instances: 1, Concurrency: 1, BatchSize: 1, Work: model.Distribution{A: work},
				FunctionTimeout: model.Never, MaxAutoLockRenewalDuration: 5 * time.Minute,
			}},
		}, noFile{}, 10_000)
	}
	assert.Empty(t, findings(359*time.Second))
	found := findings(360 * time.Second)
	require.Len(t, found, 1)
	assert.Equal(t, advice.LockRunsOut, found[0].Kind)
	assert.Equal(t, advice.Location{Path: "consumers.worker", Keys: []string{"work"}}, found[0].At)
	assert.Equal(t, []model.Override{{Path: "consumers.worker.maxAutoLockRenewalDuration", Value: "7m"}}, found[0].Cures[0].Set)
}
