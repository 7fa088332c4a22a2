package client_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cockroachdb/datadriven"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// TestScripts runs the stories in testdata. Each shows, event by event, what one kind of client does.
//
//	run show=(KIND,...) [message=ID]
//
// The input is a scenario. The output has a line for each event of those kinds, as a trace names them. A kind may
// also be an operation, such as RenewLock, to show those calls. A call to Service Bus takes 10 ms each way, and one to
// Storage 5 ms, unless the scenario says otherwise.
func TestScripts(t *testing.T) {
	datadriven.Walk(t, "testdata", func(t *testing.T, path string) { datadriven.RunTest(t, path, step) })
}

func step(t *testing.T, d *datadriven.TestData) string {
	require.Equal(t, "run", d.Cmd, d.Pos)
	var show []string
	var message string
	d.ScanArgs(t, "show", &show)
	d.MaybeScanArgs(t, "message", &message)

	file, err := scenarios.Parse(d.Pos, []byte(d.Input))
	require.NoError(t, err)
	scenario, err := file.Resolve(file.Variants[0])
	require.NoError(t, err)
	var lines []string
	_, err = sim.Run(t.Context(), scenario, 1, sim.Observe(func(e model.Event) {
		wanted := slices.Contains(show, e.Kind.String()) || e.Kind == model.EventCall && slices.Contains(show, e.Operation.String())
		if wanted && (message == "" || e.Message == message) {
			lines = append(lines, describe(e))
		}
	}))
	require.NoError(t, err)
	return strings.Join(lines, "\n")
}

func describe(e model.Event) string {
	words := []string{seconds(e.At), e.Kind.String(), e.Operation.String(), e.Message, e.Cause.String()}
	if e.Message == "" {
		words = append(words, e.Session)
	}
	if e.Kind == model.EventEnqueue {
		words = append(words, "in", e.Entity)
	}
	if e.Consumer != "" {
		words = append(words, fmt.Sprintf("%s/%d", e.Consumer, e.Instance))
	}
	if e.Kind == model.EventDeliver {
		words = append(words, fmt.Sprint("count=", e.Delivery))
	}
	if e.Until > 0 {
		words = append(words, "until="+seconds(e.Until))
	}
	if e.Resumed > 0 {
		words = append(words, "resumed="+seconds(e.Resumed))
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func seconds(d time.Duration) string { return strconv.FormatFloat(float64(d)/1e9, 'f', -1, 64) + "s" }
