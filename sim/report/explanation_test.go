package report_test

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/report/trace"
)

// These traces are of format 1, and were recorded from Python's SDKs.
//
//   - crash: the program of docs/faults.md, which completes each order before its 2 s of work. It is killed during shop-2.
//   - mixed: after a reset, it loses the lock of "late" in a skip, dead-letters a message, has a session cut, and deletes a
//     Storage message with the receipt from before its Update.
func readTrace(t testing.TB, name string) []byte {
	content, err := os.ReadFile("testdata/traces/" + name + ".jsonl")
	require.NoError(t, err)
	return content
}

func explainTrace(content []byte, variants []string, ids ...string) (*report.Explanation, error) {
	file, err := trace.Open("run.jsonl", bytes.NewReader(content))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return report.ExplainTrace(context.Background(), file, variants, ids...)
}

func traceText(t *testing.T, content []byte, variants []string, ids ...string) string {
	t.Helper()
	x, err := explainTrace(content, variants, ids...)
	require.NoError(t, err)
	var out strings.Builder
	require.NoError(t, x.Write(&out, story.Style{}))
	return strings.Join(append(x.Notes, out.String()), "\n")
}

func TestATraceTellsFirstOfTheWorkThatWasLost(t *testing.T) {
	told := traceText(t, readTrace(t, "crash"), nil)
	assert.True(t, strings.HasPrefix(told, "shop-2: lost\n"), told)
	assert.Contains(t, told, "command crashes, and has not reported the work")
	assert.Contains(t, told, "Mistake: The program completed 5 messages of orders before the work was done.")

	one := traceText(t, readTrace(t, "crash"), nil, "shop-3")
	assert.Regexp(t, `(?s)^shop-3: done.*completes it.*reports that the work is done`, one)
	assert.NotContains(t, one, "Mistake")
}

func TestATraceIsJudgedFromItsLastReset(t *testing.T) {
	mixed := readTrace(t, "mixed")
	told := traceText(t, mixed, nil)
	for _, want := range []string{
		"Resets divide this trace into 2 runs", "The run skips 31s", "(MessageLockLost)", `with the reason "Invalid"`,
		"its own Update has replaced that pop receipt", "Mistake: The program used a stale pop receipt", `<b>bad</b>\x1b[2J`,
	} {
		assert.Contains(t, told, want)
	}
	assert.NotContains(t, told, "\x1b")
	assert.NotContains(t, told, "before is sent")
	assert.Equal(t, 1, strings.Count(told, "Mistake:"), "a lock that ends in a skip is no fault of the program")
	assert.Contains(t, traceText(t, mixed, []string{"DEFAULT"}), "before is sent")
	assert.Contains(t, traceText(t, mixed, nil, "before"), "before is sent")
	assert.Regexp(t, "connection", traceText(t, mixed, nil, "step"))
}

func TestATraceNamesItsMistakesInJSON(t *testing.T) {
	x, err := explainTrace(readTrace(t, "crash"), nil)
	require.NoError(t, err)
	var out bytes.Buffer
	require.NoError(t, x.WriteJSON(&out))
	var document struct {
		Program []struct {
			Mistakes []struct{ Kind, Message string }
		}
	}
	require.NoError(t, json.Unmarshal(out.Bytes(), &document))
	require.Len(t, document.Program, 1)
	assert.Equal(t, []struct{ Kind, Message string }{{"completed-early", "shop-2"}}, document.Program[0].Mistakes)
}

func TestATraceThatWasSavedAgainTellsTheSame(t *testing.T) {
	clean := readTrace(t, "crash")
	want := traceText(t, clean, nil)
	assert.Equal(t, want, traceText(t, append([]byte("\ufeff"), clean...), nil))
	assert.Equal(t, want, traceText(t, bytes.ReplaceAll(clean, []byte("\n"), []byte("\r\n\r\n")), nil))
}

func TestATraceThatIsCutAnywhereTellsWhatItHas(t *testing.T) {
	whole := readTrace(t, "crash")
	firstLine := bytes.IndexByte(whole, '\n')
	for end := 1; end < len(whole)-1; end += 97 {
		x, err := explainTrace(whole[:end], nil)
		if end < firstLine {
			assert.ErrorContains(t, err, "cut short in its first line")
		} else if assert.NoError(t, err, end) {
			assert.Contains(t, x.Notes[0], "The trace has no end")
		}
	}
}

func TestWhatIsNoTraceIsRefusedWithTheReason(t *testing.T) {
	whole := string(readTrace(t, "crash"))
	lines := strings.SplitAfter(whole, "\n")
	for content, want := range map[string]string{
		"":                          "run.jsonl is empty",
		"queues: {orders: {}}\n":    "run.jsonl is not a trace",
		strings.Join(lines[4:], ""): "its first line is not the start of a run",
		strings.Replace(whole, `"format":1`, `"format":2`, 1):                  "use a newer one",
		strings.Join(lines[:20], "") + "oops\n" + strings.Join(lines[20:], ""): "run.jsonl:21: this line is not JSON",
	} {
		_, err := explainTrace([]byte(content), nil)
		assert.ErrorContains(t, err, want)
	}
}

// explainAnything holds that whatever a file has, it is told or refused. A panic fails the test.
func explainAnything(t *testing.T, content []byte) {
	x, err := explainTrace(content, nil)
	if err != nil {
		return
	}
	var out strings.Builder
	require.NoError(t, x.Write(&out, story.Style{Width: 80}))
	assert.NotContains(t, out.String(), "\x1b")
	require.NoError(t, x.WriteJSON(io.Discard))
}

func TestATraceWithALineRemovedOrRepeatedIsToldOrRefused(t *testing.T) {
	for _, name := range []string{"crash", "mixed"} {
		lines := bytes.SplitAfter(readTrace(t, name), []byte("\n"))
		lines = lines[:len(lines)-2] // The last line counts the others.
		for i := range lines {
			explainAnything(t, append(bytes.Join(lines[:i], nil), bytes.Join(lines[i+1:], nil)...))
			explainAnything(t, append(bytes.Join(lines[:i+1], nil), bytes.Join(lines[i:], nil)...))
		}
	}
}

func FuzzExplainTrace(f *testing.F) {
	f.Add(readTrace(f, "crash"))
	f.Add(readTrace(f, "mixed"))
	f.Fuzz(explainAnything)
}

var traceValue = regexp.MustCompile(`"(\w+)":("[^"]*"|[\d.]+|true)`)

func TestATraceWithValuesFromOtherLinesIsToldOrRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 6))
	for _, name := range []string{"crash", "mixed"} {
		whole := readTrace(t, name)
		places, values := traceValue.FindAllSubmatchIndex(whole, -1), map[string][][]byte{}
		for _, p := range places {
			key := string(whole[p[2]:p[3]])
			values[key] = append(values[key], whole[p[4]:p[5]])
		}
		for range 300 {
			p := places[random.IntN(len(places))]
			others := values[string(whole[p[2]:p[3]])]
			explainAnything(t, slices.Concat(whole[:p[4]], others[random.IntN(len(others))], whole[p[5]:]))
		}
	}
}
