package lab

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/quiz/internal/labfile"
	yf "example.com/queuelab/sim/kit/yamlfile"
)

var rangeInWords = regexp.MustCompile(`^a (duration|whole number) (from|above) (\w+)(?: to (\w+))?(?:, or (\w+))?$`)

// edges reads a range as a learner would, and gives values just inside it and just outside it.
func edges(t *testing.T, takes string) (inside, outside []string) {
	t.Helper()
	if strings.HasPrefix(takes, "a SQL filter") {
		return []string{"amount > 100"}, []string{"amount >"}
	}
	words := rangeInWords.FindStringSubmatch(takes)
	if words == nil {
		return strings.Split(strings.ReplaceAll(takes, " or ", ", "), ", "), []string{"1"}
	}
	kind, lowest, highest, other := words[1], words[3], words[4], words[5]
	step := func(value string, by int) string {
		if n, err := strconv.Atoi(value); kind != "duration" {
			require.NoError(t, err)
			return strconv.Itoa(n + by)
		}
		d, err := time.ParseDuration(strings.Replace(value, "7d", "168h", 1))
		require.NoError(t, err)
		return strconv.FormatInt(d.Milliseconds()+int64(by), 10) + "ms"
	}
	if words[2] == "above" {
		lowest = step(lowest, 1)
	}
	inside, outside = []string{lowest}, []string{step(lowest, -1)}
	if highest != "" {
		inside, outside = append(inside, highest), append(outside, step(highest, 1))
	}
	if other != "" {
		inside = append(inside, other)
	}
	return inside, outside
}

func TestEverySettingTakesItsRangeAndNothingElse(t *testing.T) {
	eachLab(t, func(t *testing.T, d *definition, _ *yf.Node) {
		for _, setting := range d.Settings {
			const content = "# my note\n"
			path := filepath.Join(t.TempDir(), "mine.yaml")
			require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
			file := labfile.New(path, &d.Lab)
			inside, outside := edges(t, setting.Takes)
			for _, value := range append(outside, "banana", "[[1]]", "[1") {
				assert.ErrorContains(t, file.Set(setting, value), "It takes "+setting.Takes, "%s: %s", setting.Path, value)
				kept, err := os.ReadFile(path)
				require.NoError(t, err)
				require.Equal(t, content, string(kept))
			}
			for _, value := range append(inside, "") {
				assert.NoError(t, file.Set(setting, value))
			}
		}
	})
}

func TestARefusalListsTheChoicesOnce(t *testing.T) {
	for id, choice := range map[string]string{"missing-orders": "peek-lock", "overdrawn": "true", "carrier-down": "sleep"} {
		lab := labNamed(t, id)
		err := labfile.New(filepath.Join(t.TempDir(), "mine.yaml"), lab).Set(lab.Settings[0], "banana")
		require.ErrorContains(t, err, "banana")
		assert.Equal(t, 1, strings.Count(err.Error(), choice), err)
	}
}

func TestEveryAttemptCanBeSetInEitherOrder(t *testing.T) {
	eachLab(t, func(t *testing.T, d *definition, attempts *yf.Node) {
		all := attempts.Get("fixes").Items
		for _, miss := range attempts.Get("misses").Pairs {
			all = append(all, miss.Value.Items...)
		}
		for _, attempt := range all {
			values := withFullPaths(t, d, attempt)
			forwards := labfile.New(filepath.Join(t.TempDir(), "a.yaml"), &d.Lab)
			backwards := labfile.New(filepath.Join(t.TempDir(), "b.yaml"), &d.Lab)
			for i := range d.Settings {
				for file, at := range map[*labfile.File]int{forwards: i, backwards: len(d.Settings) - 1 - i} {
					if value := values.Get(d.Settings[at].Path); value != nil {
						assert.NoError(t, file.Set(d.Settings[at], value.String()))
					}
				}
			}
		}
	})
}

func TestOtherSettingsDoNotBlockARightValue(t *testing.T) {
	lab := labNamed(t, "flash-sale")
	instances, concurrency := lab.Settings[0], lab.Settings[1]
	path := filepath.Join(t.TempDir(), "mine.yaml")
	require.NoError(t, os.WriteFile(path, []byte(instances.Path+": banana\n"+concurrency.Path+": banana\n"), 0o600))
	file := labfile.New(path, lab)
	require.NoError(t, file.Set(concurrency, "1000"), "another line is wrong")
	require.NoError(t, file.Set(instances, "1000"), "with the first, it is past the limit of 100,000 handlers")
	require.NoError(t, file.Set(instances, "1"))
	require.NoError(t, file.Set(concurrency, "100000"), "it is too many only for the 2 instances of the start")
}
