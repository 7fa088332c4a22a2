package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/google/pprof/profile"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestProfilesAreSmallAndNameNoFile(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "default.pgo")
	require.NoError(t, remake(fresh, baselineMix(), 300*time.Millisecond))
	for _, path := range []string{fresh, "../../../cmd/simulate/default.pgo", "../models/heap/default.pgo"} {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Less(t, len(data), 100<<10, path)
		p, err := profile.ParseData(data)
		require.NoError(t, err)
		assert.NotEmpty(t, p.Sample, path)
		assert.Empty(t, p.Mapping, path)
		for _, f := range p.Function {
			assert.Empty(t, f.Filename, path)
		}
	}
}
