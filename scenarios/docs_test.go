package scenarios_test

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/doctest"
	"example.com/queuelab/sim/model"
)

func manual(t *testing.T) string {
	return doctest.Read(t, "scenarios.md", "production.md", "replay.md")
}

// besideFiles parses a scenario that has other files in its folder.
func besideFiles(t *testing.T, text string, files map[string]string) *scenarios.File {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	file, err := scenarios.Parse(filepath.Join(folder, "mine.yaml"), []byte(text))
	require.NoError(t, err)
	return file
}

func TestTheManualsScenariosRun(t *testing.T) {
	text := manual(t)
	for _, traffic := range doctest.Blocks(t, text, "csv") {
		for _, block := range doctest.Blocks(t, text, "yaml") {
			const export = "Zeit;Bestellungen\n01/02/2026;5\n02/02/2026;7"
			file := besideFiles(t, block, map[string]string{"traffic.csv": traffic, "export.csv": export})
			for _, variant := range file.Variants {
				scenario, err := file.Resolve(variant)
				require.NoError(t, err)
				assert.Positive(t, meets(t, scenario, scenario.Seed).Metrics.Get(model.Completed).Value, block)
			}
		}
	}
}

func TestTheManualNamesEveryKey(t *testing.T) {
	text, keys := manual(t), map[string]bool{}
	decodeSchema(t, scenarios.Schema()).walk(t, "", func(_ string, s *schema) {
		for key := range s.Properties {
			keys[key] = true
		}
	})
	require.Contains(t, keys, "lockDuration")
	for key := range keys {
		assert.True(t, regexp.MustCompile("[`{ ]"+regexp.QuoteMeta(key)+"[`:=]").MatchString(text), "the manual does not name %s", key)
	}
}
