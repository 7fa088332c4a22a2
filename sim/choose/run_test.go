package choose

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

// system is a scenario that follows an answer.
type system struct {
	wants
	Answer
}

func (s system) has(feature string) bool { return slices.Contains(s.Features, feature) }

func (s system) advises(words string) bool {
	return slices.ContainsFunc(s.needs, func(n Need) bool { return strings.Contains(n.Reason, words) })
}

// entities declares the queue or topic, and names what workers read.
func (s system) entities() (text string, sources []string) {
	if s.Pick == storage {
		return "queues: {jobs: {service: storage}}\n", []string{"jobs"}
	}
	namespace, sending, receiving := "tier: "+s.Pick.tier(), "maxSizeInMegabytes: 5120",
		fmt.Sprintf("requiresSession: %t", s.has("sessions"))
	if s.Pick == premium {
		units := max(s.messagingUnits, 1)
		namespace += fmt.Sprintf(", messagingUnits: %d, premiumMessagingPartitions: %d", units, max(units/16, 1))
		sending = "maxSizeInMegabytes: 81920"
	} else if s.advises("need it partitioned") {
		sending += ", enablePartitioning: true"
	}
	if s.advises("raise the entity's maximum message size") {
		sending += ", maxMessageSizeInKilobytes: 102400"
	}
	text = "servicebus: {" + namespace + "}\n"
	if s.Subscriptions == 0 {
		return text + "queues: {jobs: {" + sending + ", " + receiving + "}}\n", []string{"jobs"}
	}
	text += "topics:\n  jobs: {" + sending + ", subscriptions: {"
	for i := range s.Subscriptions {
		text += fmt.Sprintf("s%d: {%s}, ", i, receiving)
		sources = append(sources, fmt.Sprintf("jobs/s%d", i))
	}
	return text + "}}\n", sources
}

func (s system) producer(when string) string {
	fields := `messageId: "00000000-0000-0000-0000-{n}"`
	switch {
	case s.Pick == storage:
		fields = "encoding: base64"
	case s.has("sessions"):
		fields += fmt.Sprintf(`, sessionId: {between: [1, %d], text: "00000000-0000-0000-0000-{n}"}`, s.handlers())
	}
	return fmt.Sprintf("producers: {app: {to: jobs, size: %d, %s, %s}}\n", s.MessageSize, when, fields)
}

// handlers is about twice what the rate keeps busy.
func (s system) handlers() int { return 2 + int(s.Rate/8) }

// underLoad sends at the rate, to workers that keep up.
func (s system) underLoad(duration time.Duration) string {
	text, sources := s.entities()
	text += s.producer(fmt.Sprintf("rate: %f/s, for: %s", s.Rate, duration)) + "consumers:\n"
	worker := fmt.Sprintf("work: 20ms, concurrency: %d", s.handlers())
	if s.has("sessions") { // These sessions are never idle, so they would outlast any limit (SB-PROC-10).
		worker += ", maxAutoLockRenewalDuration: never"
	}
	if s.Pick == storage {
		worker = fmt.Sprintf("work: 20ms, concurrency: %d", 2+s.handlers()/2)
		if s.advises("only if workers get messages in batches") {
			worker += ", batchSize: 32"
		}
		if s.has("update-in-place") {
			worker += ", checkpointEvery: 15ms"
		}
	}
	for i, from := range sources {
		text += fmt.Sprintf("  worker%d: {from: %s, %s}\n", i, from, worker)
	}
	return text
}

func run(t *testing.T, text string, seed uint64) (*model.Scenario, *model.Result) {
	t.Helper()
	file, err := scenarios.Parse("chosen.yaml", []byte(text))
	require.NoError(t, err, text)
	scenario, err := file.Resolve("default")
	require.NoError(t, err, text)
	result, err := sim.Run(t.Context(), scenario, seed)
	require.NoError(t, err, text)
	return scenario, result
}

func between(random *rand.Rand, low, high float64) float64 {
	return low * math.Pow(high/low, random.Float64())
}

// maxAmount is the largest amount that gets the same pick as a small one, where advice is most likely to be wrong.
func maxAmount(small float64, with func(amount float64) wants) wants {
	first, large := decide(with(small)), 1e15
	for range 60 {
		middle := math.Sqrt(small * large)
		if a := decide(with(middle)); a.Pick == first.Pick && a.messagingUnits == first.messagingUnits {
			small = middle
		} else {
			large = middle
		}
	}
	return with(small)
}

// draw gives requirements that are at the limit of their pick, in rate and sometimes in size too.
func draw(random *rand.Rand) wants {
	r := wants{MessageSize: int64(between(random, 100, float64([]int64{40 * model.KB, model.MB, 50 * model.MB}[random.IntN(3)])))}
	switch kind := random.IntN(6); kind {
	case 0, 1, 2:
		r.Features = features([]string{"dead-letter", "sessions", "update-in-place"}[kind])
	case 3, 4:
		r.Subscriptions = int(between(random, 1, 30))
	}
	if random.IntN(3) == 0 && decide(r).Pick != "" {
		r = maxAmount(float64(r.MessageSize), func(size float64) wants { r.MessageSize = int64(size); return r })
	}
	r.Rate = between(random, 0.01, 700)
	if decide(r).Pick == "" {
		return draw(random)
	}
	return maxAmount(r.Rate, func(rate float64) wants { r.Rate = rate; return r })
}

func TestThePickCarriesTheLoad(t *testing.T) {
	const deliveries = 20_000 // in each run, which keeps the test quick
	random, picks := rand.New(rand.NewPCG(12, 3)), map[Offer]int{}
	for seed := range uint64(60) {
		r := draw(random)
		s := system{r, decide(r)}
		picks[s.Pick]++
		seconds := min(max(deliveries/r.Rate/float64(max(r.Subscriptions, 1)), 5), 4*3600)
		text := s.underLoad(time.Duration(seconds) * time.Second)
		scenario, result := run(t, text, seed)
		figure := func(m model.Metric) float64 { return result.Metrics.Get(m).Value }

		file, _ := scenarios.Parse("chosen.yaml", []byte(text))
		assert.Empty(t, file.Warnings().Faults(), text)
		assert.Zero(t, figure(model.SendFailed), text)
		assert.Equal(t, figure(model.Offered)*float64(max(r.Subscriptions, 1)), figure(model.Completed), text)
		// Where one message's copies are more than a second's bytes, their receivers must take turns, 12 s apart.
		if r.MessageSize*int64(r.Subscriptions) <= int64(max(s.messagingUnits, 1))*model.BytesPerMessagingUnit {
			assert.Less(t, figure(model.LatencyP50), 1.0, text)
			assert.Less(t, figure(model.LatencyP99), 30.0, text)
		}
		assert.Less(t, figure(model.LatencyMax), 300.0, text)
		assert.InEpsilon(t, study.DefaultPrices().Cost(scenario, result).Value, s.costs.Offers[0].PerMonth, 0.1, text)
	}
	assert.Len(t, picks, 4, "every queue is picked")
}

func TestThePickHoldsTheBacklog(t *testing.T) {
	for _, r := range []wants{
		{MessageSize: 250 * model.KB, Subscriptions: 1},
		{MessageSize: 2 * model.MB},
		{MessageSize: 10 * model.MB, Subscriptions: 3},
	} {
		r = maxAmount(float64(model.GB), func(backlog float64) wants { r.Backlog = int64(backlog); return r })
		s := system{r, decide(r)}
		text, _ := s.entities()
		fill := func(messages int64) float64 {
			gap := 2 * r.MessageSize * int64(time.Second) / model.BytesPerMessagingUnit
			_, result := run(t, text+s.producer(fmt.Sprintf("count: %d, every: %dms", messages, gap/1e6)), 1)
			return result.Metrics.Get(model.SendFailed).Value
		}
		messages := r.Backlog / r.MessageSize
		assert.Zero(t, fill(messages), "%+v", r)
		assert.Positive(t, fill(messages+messages/100), "%+v", r)
	}
}
