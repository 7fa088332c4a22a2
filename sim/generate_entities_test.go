package sim_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v4"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
)

// addEntityKeys gives a random scenario partitions and autoDeleteOnIdle, with the pauses that let an entity become idle.
// It draws by itself, so the recorded results do without it.
func addEntityKeys(file keys, seed uint64) keys {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 3))}
	namespace, _ := file["servicebus"].(keys)
	if g.premium = namespace["tier"] == "premium"; g.premium && g.oneIn(2) {
		namespace["premiumMessagingPartitions"], namespace["messagingUnits"] = g.pick(2, 4), 4
	}
	onServiceBus := map[any]bool{}
	for _, kind := range []string{"queues", "topics"} {
		eachMap(file[kind], func(name string, k keys) {
			if onServiceBus[name] = k["service"] != "storage"; onServiceBus[name] {
				g.addEntityKeysTo(k)
			}
		})
	}
	eachMap(file["producers"], func(_ string, k keys) {
		if onServiceBus[k["to"]] && (k["sessionId"] == nil || g.oneIn(10)) {
			g.maybe(2, k, "partitionKey", "a", keys{"cycle": list{"a", "b", "c"}}, "key-{n}")
		}
		if k["times"] == nil {
			g.maybe(5, k, "start", "4m59s", "6m")
		}
	})
	eachMap(file["consumers"], func(_ string, k keys) {
		g.maybe(4, k, "start", "4m59s", "5m", "8m")
		if k["from"] != nil && k["handle"] == nil && k["checkpointEvery"] == nil {
			g.maybe(6, k, "work", "12m") // The entity goes while the handler has a message.
		}
	})
	return file
}

func (g *generator) addEntityKeysTo(k keys) {
	if !g.premium {
		g.maybe(2, k, "enablePartitioning", true)
	}
	g.maybe(2, k, "autoDeleteOnIdle", "5m", "7m")
	eachMap(k["subscriptions"], func(_ string, subscription keys) { g.maybe(2, subscription, "autoDeleteOnIdle", "5m", "7m") })
}

// eachMap visits the entries of a map of maps, which may be missing, in order of name.
func eachMap(named any, visit func(name string, k keys)) {
	all, _ := named.(keys)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		visit(name, all[name].(keys))
	}
}

func TestRandomScenariosWithEntityKeys(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	for seed := *firstScenario; seed < *firstScenario+*scenarioCount/2; seed++ {
		file := addEntityKeys(withProductionKeys(withDisconnects(randomScenario(seed), seed), seed), seed)
		requirePromisesKept(t, file, seed, seen)
		requireCuresLoad(t, file)
	}
	for _, cause := range []model.Cause{model.AutoDeletedOnIdle, model.MessagingEntityNotFound, model.PartitionKeyMismatch} {
		assert.True(t, *scenarioCount < usualScenarios || seen[cause.String()] > 0, "no scenario came to %v", cause)
	}
}

// requireCuresLoad tries those of the warnings, and those of the stories.
func requireCuresLoad(t *testing.T, file keys) {
	text, err := yaml.Marshal(file)
	require.NoError(t, err)
	parsed, err := scenarios.Parse("random.yaml", text)
	require.NoError(t, err)
	for _, w := range parsed.Warnings() {
		for _, cure := range w.Cures {
			require.NoError(t, parsed.Check(cure.Set...), "%s\n%v\n\n%s", w.Problem, cure, text)
		}
	}
	s, err := parsed.Resolve("default")
	require.NoError(t, err)
	chapters, err := story.Pick(t.Context(), []*model.Scenario{s}, s.Seed)
	if err != nil {
		return // A few loop for ever. requirePromisesKept checks that no other fails.
	}
	for _, chapter := range chapters {
		for _, told := range chapter.Stories {
			for _, cure := range told.Cures {
				require.NoError(t, parsed.Check(cure.Set...), "%s\n\n%s", told.Ending, text)
			}
		}
	}
}
