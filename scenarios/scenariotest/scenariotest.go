// Package scenariotest turns scenario text into what the tests of studies, reports and screens run.
package scenariotest

import (
	"testing"

	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// File reads a scenario.
func File(t *testing.T, source string) *scenarios.File {
	t.Helper()
	file, err := scenarios.Parse("test.yaml", []byte(source))
	require.NoError(t, err)
	return file
}

// Resolve returns each of a file's variants.
func Resolve(t *testing.T, file *scenarios.File) []*model.Scenario {
	t.Helper()
	variants, err := file.ResolveAll()
	require.NoError(t, err)
	return variants
}

// Variants reads a scenario and returns each of its variants.
func Variants(t *testing.T, source string) []*model.Scenario {
	t.Helper()
	return Resolve(t, File(t, source))
}

// Plan sweeps a file, with axes and requirements written as on the command line.
func Plan(t *testing.T, file *scenarios.File, axes []string, requirements ...string) study.Plan {
	t.Helper()
	plan := study.Plan{Variants: file.Variants}
	for _, text := range axes {
		axis, err := study.ParseAxis(text)
		require.NoError(t, err)
		plan.Axes = append(plan.Axes, axis)
	}
	for _, text := range requirements {
		requirement, err := scenarios.ParseRequirement(text)
		require.NoError(t, err)
		plan.Require = append(plan.Require, requirement)
	}
	plan.Resolve = func(variant string, values []string) (*model.Scenario, error) {
		var overrides []scenarios.Override
		for i, value := range values {
			overrides = append(overrides, scenarios.Override{Path: plan.Axes[i].Path, Value: value})
		}
		return file.Resolve(variant, overrides...)
	}
	return plan
}
