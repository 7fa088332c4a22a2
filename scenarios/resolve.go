package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

const (
	formatVersion   = 1
	maxReplications = 100_000
)

// scenarioSpec is one variant as written, with its changes made. A table of keys decodes each value of a spec on its
// own. The resolver then checks the values against each other.
type scenarioSpec struct {
	yf.Given
	model.Scenario
	namespace namespaceSpec
	account   accountSpec
	queues    []yf.Entry[entitySpec]
	topics    []yf.Entry[entitySpec]
	producers []yf.Entry[producerSpec]
	consumers []yf.Entry[consumerSpec]
	limits    []yf.Entry[dependencySpec]
	faults    []faultSpec
	expect    []expectation
}

type variantSpec struct {
	about  string
	set    []change
	expect []expectation
}

var versionType = yf.Scalar("a whole number", yf.Int(1, formatVersion).Schema, func(text string) (int64, error) {
	version, err := units.ParseNumber(text)
	switch {
	case err == nil && version > formatVersion:
		err = fmt.Errorf("this file is in format version %s, and this QueueLab reads up to version %d; get a newer QueueLab",
			text, formatVersion)
	case err != nil || version != formatVersion:
		err = fmt.Errorf("there is no format version %s; use %d", yf.Quote(text), formatVersion)
	}
	return formatVersion, err
})

var variantsType = sync.OnceValue(func() yf.Type[[]yf.Entry[variantSpec]] {
	type s = variantSpec
	return yf.Named(yf.Table[s]{What: "a variant", Fields: []yf.Field[s]{
		yf.Key("about", "What this variant is, in a sentence or two of Markdown.", textType, func(s *s) *string { return &s.about }),
		yf.Key("set", "Changes to the scenario, by dotted path. null removes a key.",
			changesType, func(s *s) *[]change { return &s.set }),
		yf.Key("expect", "What this variant's figures should be.", expectType(), func(s *s) *[]expectation { return &s.expect }),
	}, Hints: map[string]string{
		"queues":       "put changes under set, as in set: {queues.orders.lockDuration: 30s}",
		"producers":    "put changes under set, as in set: {producers.shop.rate: 5/s}",
		"consumers":    "put changes under set, as in set: {consumers.worker.concurrency: 4}",
		"dependencies": "put changes under set, as in set: {dependencies.database.concurrency: 40}",
		"faults":       "put changes under set, as in set: {faults: []}",
	}}.Type())
})

var scenarioType = sync.OnceValue(func() yf.Type[scenarioSpec] {
	type s = scenarioSpec
	return yf.Table[s]{What: "a scenario", Fields: []yf.Field[s]{
		yf.Key("title", "One line that says what the scenario shows.", textType, func(s *s) *string { return &s.Title }),
		yf.Key("about", "The situation, in Markdown.", textType, func(s *s) *string { return &s.About }),
		yf.Key[s]("focus", "What the point of the scenario is.", yf.Raw(focusType().Schema), nil),
		yf.Key("queues", "Queues of either service, by name.",
			yf.Named(queueType()), func(s *s) *[]yf.Entry[entitySpec] { return &s.queues }),
		yf.Key("topics", "Service Bus topics, by name.",
			yf.Named(topicType()), func(s *s) *[]yf.Entry[entitySpec] { return &s.topics }),
		yf.Key("producers", "Sources of messages, by name.",
			yf.Named(producerType()), func(s *s) *[]yf.Entry[producerSpec] { return &s.producers }),
		yf.Key("consumers", "Handlers of messages, by name.",
			yf.Named(consumerType()), func(s *s) *[]yf.Entry[consumerSpec] { return &s.consumers }),
		yf.Key("dependencies", "Limits for the names in consumers' dependsOn.",
			yf.Named(dependencyType()), func(s *s) *[]yf.Entry[dependencySpec] { return &s.limits }),
		yf.Key("faults", "What goes wrong.", yf.OneOrMore(faultType()), func(s *s) *[]faultSpec { return &s.faults }),
		yf.Key[s]("variants", "Designs to compare, by name.", yf.Raw(variantsType().Schema), nil),
		yf.Key("expect", "What every variant's figures should be.", expectType(), func(s *s) *[]expectation { return &s.expect }),
		yf.Key("servicebus", "The Service Bus namespace.",
			namespaceType(), func(s *s) *namespaceSpec { return &s.namespace }).Default("{}"),
		yf.Key("storage", "The Storage account.", accountType(), func(s *s) *accountSpec { return &s.account }).Default("{}"),
		yf.Key("until", "Stop at this time. Without it, a run ends when nothing is left to do.",
			orNever(intervalType), func(s *s) *time.Duration { return &s.Until }).Default("never"),
		yf.Key("seed", "The seed of all chance.", seedType, func(s *s) *uint64 { return &s.Seed }).Default("1"),
		yf.Key("replications", "How many runs to average, each with its own seed.",
			yf.Int(1, maxReplications), func(s *s) *int { return &s.Replications }).Default("1"),
		yf.Key[s]("version", "The format's version.", versionType, nil),
		yf.Key[s]("$schema", "Where editors find this schema.", textType, nil),
	}, Hints: map[string]string{
		"name": "did you mean title?", "description": "did you mean about?", "duration": "did you mean until?",
		"tier": "set tier under servicebus", "subscriptions": "subscriptions go under their topic", "set": "set goes under a variant",
		"resources": "for an ARM template, use simulate import", "extensions": "for a host.json, use simulate import",
		"userConfig": "for the emulator's Config.json, use simulate import", "questions": "for a question bank, use quiz validate",
	}}.Type()
})

// Schema returns the JSON Schema of scenario files, for completion in editors. It comes from the tables that the
// loader reads by. The loader takes more spellings, and checks the rules that join one key to another.
func Schema() []byte { return scenarioType().Schema.Document("QueueLab scenario") }

// resolver turns one variant into a [model.Scenario], and collects all that is wrong with it. It holds what the
// resolvers of entities, producers, consumers and faults share.
type resolver struct {
	yf.Decoder
	file *File
	spec scenarioSpec
	out  *model.Scenario

	entities     directory
	producers    clients[producerSpec]
	consumers    clients[consumerSpec]
	dependencies map[string]string // the names in dependencies and dependsOn, by lowercase name
	footprint    model.Footprint   // of the consumers so far
	failedOver   bool              // by disaster recovery
}

func (f *File) resolve(variant *yf.Entry[variantSpec], overrides []Override) *resolver {
	r := f.resolveParts(variant, overrides)
	if len(r.entities.all) == 0 && r.Err() == nil {
		r.Errorf(f.root.Position, "there is nothing to simulate; add a queue, as in queues: {orders: {}}")
	}
	return r
}

func (f *File) resolveParts(variant *yf.Entry[variantSpec], overrides []Override) *resolver {
	r := &resolver{file: f, dependencies: map[string]string{}}
	r.MaxItems = maxItems / len(f.variants)
	r.spec = scenarioType().Decode(&r.Decoder, f.changed(&r.Decoder, variant, overrides))
	out := new(r.spec.Scenario)
	r.out, out.Variant, out.Title = out, variant.Name, cmp.Or(oneLine(out.Title), f.Title)
	out.VariantAbout = oneLine(variant.Value.about)
	r.producers, r.consumers = indexClients(r.spec.producers), indexClients(r.spec.consumers)
	out.ServiceBus, out.Storage = r.namespace(), r.spec.account.Account
	r.entities = newDirectory(&r.Decoder, &r.spec)
	(&entityResolver{resolver: r}).resolve()
	out.Producers = slices.Grow(out.Producers, len(r.spec.producers))
	out.Consumers = slices.Grow(out.Consumers, len(r.spec.consumers))
	for i := range r.spec.producers {
		entry := &r.spec.producers[i]
		entry.Value.Name = entry.Name
		out.Producers = append(out.Producers, producerResolver{r, &entry.Value, entry.At}.resolve())
	}
	r.declareDependencies()
	for i := range r.spec.consumers {
		entry := &r.spec.consumers[i]
		entry.Value.Name = entry.Name
		out.Consumers = append(out.Consumers, consumerResolver{r, &entry.Value, entry.At}.resolve())
	}
	for i := range r.spec.faults {
		out.Faults = append(out.Faults, faultResolver{resolver: r, f: &r.spec.faults[i]}.resolve())
	}
	r.expectations(r.spec.expect)
	r.expectations(variant.Value.expect)
	return r
}

// refuse reports each of these keys that was given. The format takes the key's name.
func (r *resolver) refuse(g *yf.Given, format string, keys ...string) {
	for _, key := range present(g, keys...) {
		r.Errorf(g.KeyAt(key), format, key)
	}
}

// present lists those of the keys that the map has.
func present(g *yf.Given, keys ...string) (found []string) {
	for _, key := range keys {
		if g.Has(key) {
			found = append(found, key)
		}
	}
	return found
}

// givenOr is a key's value if the map has the key, and otherwise its default.
func givenOr[T any](g *yf.Given, key string, value, byDefault T) T {
	if g.Has(key) {
		return value
	}
	return byDefault
}

// isFaulty reports whether a key was given with a value that has a fault.
func isFaulty(g *yf.Given, key string) bool { return g.Has(key) && !g.IsValid(key) }

// isKnown reports whether a key's value is what the user meant: it is sound, or it is absent and not misspelt.
// A check that rests on a value which is not known would report faults that are none.
func isKnown(g *yf.Given, key string) bool { return g.IsValid(key) || !g.Has(key) && !g.Malformed }
