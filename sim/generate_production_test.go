package sim_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// withProductionKeys gives every second scenario stops, scaling, limited dependencies, back-off and other SDKs. It draws by
// itself, so the other scenarios stay as they are.
func withProductionKeys(file keys, seed uint64) keys {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 17)), faults: file["faults"].(list)}
	if g.oneIn(2) {
		return file
	}
	producers, consumers, dependencies := file["producers"].(keys), file["consumers"].(keys), keys{}
	for _, name := range slices.Sorted(maps.Keys(producers)) {
		g.maybe(4, producers[name].(keys), "sdk", "java", "javascript", "python", "go")
	}
	for _, name := range slices.Sorted(maps.Keys(consumers)) {
		k := consumers[name].(keys)
		g.addStops(name)
		g.addDependencies(k, dependencies)
		if from, reads := k["from"].(string); reads {
			g.fillProduction(k, from)
		}
	}
	file["faults"], file["dependencies"] = g.faults, dependencies
	return file
}

func (g *generator) addStops(consumer string) {
	for g.oneIn(2) {
		fault := keys{"at": g.moment(), "grace": g.pick("0s", "15ms", "2s", "30s"), "down": g.pick("0s", "1s", "10s")}
		if g.maybe(2, fault, "stop", consumer) {
			g.maybe(3, fault, "instance", 1, "any")
		} else {
			fault["deploy"], fault["atOnce"] = consumer, g.pick(1, 2)
		}
		g.faults = append(g.faults, fault)
	}
}

func (g *generator) addDependencies(consumer, dependencies keys) {
	if !g.maybe(3, consumer, "dependsOn", list{"database"}, list{"cache", "database"}, list{"database", "cache"}) {
		return
	}
	for _, name := range consumer["dependsOn"].(list) {
		limits := keys{"whenFull": g.pick("fail", "wait", "wait")}
		g.maybe(2, limits, "concurrency", 1, 2)
		g.maybe(2, limits, "rate", "2/s", "2.5/s", "20/m")
		dependencies[name.(string)] = limits
		if g.oneIn(3) {
			g.faults = append(g.faults, keys{"slow": name, "at": g.moment(), "for": "20s", "by": g.pick(1.5, 4)})
		}
	}
}

func (g *generator) fillProduction(k keys, from string) {
	if k["host"] == nil {
		g.maybe(3, k, "sdk", "java", "javascript", "python", "go")
	}
	if k["mode"] == nil && !strings.HasSuffix(from, "deadletterqueue") && !strings.HasSuffix(from, "-poison") && g.oneIn(3) {
		k["retry"] = keys{"delay": g.pick("1ms", "1500ms", "10s"), "factor": g.pick(1, 2.5), "maxAttempts": g.pick(1, 2, 3)}
	}
	if k["plan"] != "dedicated" && g.oneIn(3) {
		k["scale"] = keys{
			"min": g.pick(0, 0, 1), "max": g.pick(2, 6), "target": g.pick(1, 5), "interval": g.pick("1s", "5s", "30s"),
			"startup": g.pick("0s", "3s", "15s"), "cooldown": g.pick("0s", "10s"), "grace": g.pick("0s", "2s", "30s"),
		}
	}
}
