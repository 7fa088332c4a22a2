package sim_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"hash/maphash"
	"maps"
	"math/rand/v2"
	"reflect"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

const usualScenarios = 400

var (
	scenarioCount = flag.Uint64("scenarios", usualScenarios, "how many random scenarios to try")
	firstScenario = flag.Uint64("first", 1, "the seed of the first random scenario")
)

// TestRandomScenarios holds the whole simulator to its promises. A failure prints a small file for simulate run.
func TestRandomScenarios(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := *firstScenario; seed < *firstScenario+*scenarioCount; seed++ {
		file := withProductionKeys(withDisconnects(randomScenario(seed), seed), seed)
		requirePromisesKept(t, file, seed, seen)
	}
	t.Log(seen)
	if *scenarioCount < usualScenarios {
		return
	}
	wanted := []string{"commit", "refused commit", "run in order", "drained", "ended by itself", "end to end"}
	for kind := range model.EventKindCount {
		if !kind.IsAnnouncement() && !kind.IsOnlyServed() {
			wanted = append(wanted, kind.String())
		}
	}
	for _, cause := range []model.Cause{
		model.MessageSizeExceeded, model.MessageLockLost, model.SessionLockLost, model.MessageNotFound, model.ServiceBusy,
		model.MissingRight, model.CredentialNotValid, model.ServiceDown, model.ReplyLost, model.MaxDeliveryCountExceeded,
		model.TTLExpiredException, model.FilterException, model.Poisoned, model.LocksDropped, model.FailedOver,
		model.DependencyDown, model.FunctionTimedOut, model.NotBase64, model.NoFreeHandler, model.RolledBack,
		model.PartitionKeyMismatch, model.ConnectionLost, model.Released, model.GraceEnded, model.DependencyFull, model.Deployed,
		model.ScaledIn,
	} {
		wanted = append(wanted, cause.String())
	}
	for _, name := range wanted {
		assert.Positive(t, seen[name], "no scenario came to this: %s", name)
	}
}

func requirePromisesKept(t *testing.T, file keys, seed uint64, seen map[string]int) {
	s, err := resolve(file)
	require.NoError(t, err, "seed %d", seed)
	if err := examine(s, seen); err != nil {
		err = shrink(file, err)
		text, _ := yaml.Marshal(file)
		t.Fatalf("seed %d: %v\n\n%s", seed, err, text)
	}
}

func resolve(file keys) (*model.Scenario, error) {
	text, err := yaml.Marshal(file)
	if err != nil {
		return nil, err
	}
	parsed, err := scenarios.Parse("random.yaml", text)
	if err != nil {
		return nil, err
	}
	return parsed.Resolve("default")
}

// trace is a run's events, each as its hash.
type trace []uint64

var traceSeed = maphash.MakeSeed()

func (t *trace) observe(e model.Event) {
	e.Fields = nil
	*t = append(*t, maphash.Comparable(traceSeed, e))
}

// examine returns the first promise that a scenario breaks. The text up to a colon names the promise.
func examine(s *model.Scenario, seen map[string]int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	ctx := context.Background()
	want, err := sim.Run(ctx, s, s.Seed) // It checks conservation itself.
	if err != nil {
		if strings.Contains(err.Error(), "no time passes") && (s.ServiceBus.Latency == 0 || s.Storage.Latency == 0) {
			return nil // A handler that fails at once, on a queue with no count of deliveries, does loop.
		}
		return err
	}
	var events trace
	audit := newAuditor(s, seen)
	observed, err := sim.Run(ctx, s, s.Seed, sim.Observe(audit.observe), sim.Observe(events.observe))
	if err := errors.Join(err, audit.err, audit.checkFigures(want)); err != nil {
		return err
	}
	if !reflect.DeepEqual(want, observed) {
		return errors.New("observing a run changes its result")
	}
	for _, e := range want.Entities {
		if err := audit.checkDrained(e); err != nil {
			return err
		}
	}
	if err := checkStepped(s, want, events); err != nil {
		return err
	}
	return checkWithoutUntil(s, want, events, seen)
}

// checkStepped plays a run in uneven pieces, and reads its figures on the way.
func checkStepped(s *model.Scenario, want *model.Result, wantEvents trace) error {
	var events trace
	run, err := sim.Start(s, s.Seed, sim.Observe(events.observe))
	random := rand.New(rand.NewPCG(s.Seed, 1))
	for err == nil && !run.Done() {
		switch random.IntN(40) {
		case 0:
			_, err = run.Result()
		case 1, 2, 3:
			err = run.RunUntil(context.Background(), run.Now()+time.Duration(random.Int64N(int64(run.Now()/4+time.Second))))
		default:
			err = run.Step()
		}
	}
	if err != nil {
		return err
	}
	got, err := run.Result()
	if err == nil && (!reflect.DeepEqual(want, got) || !slices.Equal(wantEvents, events)) {
		return errors.New("stepping through a run changes it")
	}
	return errors.Join(err, run.Close())
}

// checkWithoutUntil requires a scenario that left nothing behind to end by itself, neither differently nor too soon.
func checkWithoutUntil(s *model.Scenario, want *model.Result, wantEvents trace, seen map[string]int) error {
	for _, e := range want.Entities { // Stale deliveries may still be at work, even when nothing is pending.
		if m := &e.Metrics; m.Get(model.Pending).Value > 0 || m.Get(model.LastRunEnd).Value > (s.Until/2).Seconds() ||
			m.Get(model.Utilization).Value > 0.4 {
			return nil
		}
	}
	open := *s
	open.Until = model.Never
	var events trace
	run, err := sim.Start(&open, s.Seed, sim.Observe(events.observe))
	if err != nil {
		return err
	}
	// No further than until, so that a producer with no end cannot fill the memory with events.
	if err := errors.Join(run.RunUntil(context.Background(), s.Until-1), run.Close()); err != nil || !run.Done() {
		return err
	}
	got, err := run.Result()
	if err != nil {
		return err
	}
	seen["ended by itself"]++
	if len(events) > len(wantEvents) || !slices.Equal(events, wantEvents[:len(events)]) {
		return errors.New("until changes what happens before it")
	}
	if slices.ContainsFunc(s.Faults, func(f model.Fault) bool { return f.Kind == model.Failover }) {
		return nil // One after the end can bring messages back.
	}
	for _, m := range []model.Metric{
		model.Offered, model.Acknowledged, model.SendFailed, model.Runs, model.Completed, model.LastRunEnd,
	} {
		if got.Metrics.Get(m) != want.Metrics.Get(m) {
			return fmt.Errorf("a run without until ends too soon: %v is %v at %v, and later %v", m, got.Metrics.Get(m), got.End,
				want.Metrics.Get(m))
		}
	}
	return nil
}

// shrink strips a failing file of every key and item that the failure does not need, and returns that failure.
func shrink(file keys, failure error) error {
	promise, _, _ := strings.Cut(failure.Error(), ":")
	smaller := true
	stillFails := func() bool {
		s, err := resolve(file)
		if err != nil || s.Until == model.Never {
			return false
		}
		if err = examine(s, map[string]int{}); err == nil || !strings.HasPrefix(err.Error(), promise) {
			return false
		}
		failure, smaller = err, true
		return true
	}
	for smaller {
		smaller = false
		strip(file, stillFails)
	}
	return failure
}

func strip(k keys, stillFails func() bool) {
	for _, key := range slices.Sorted(maps.Keys(k)) {
		value := k[key]
		delete(k, key)
		if stillFails() {
			continue
		}
		k[key] = value
		switch value := value.(type) {
		case keys:
			strip(value, stillFails)
		case list:
			for i := len(value) - 1; i >= 0; i-- {
				without := slices.Delete(slices.Clone(value), i, i+1)
				k[key] = without
				if stillFails() {
					value = without
					continue
				}
				k[key] = value
				if item, ok := value[i].(keys); ok {
					strip(item, stillFails)
				}
			}
		}
	}
}
