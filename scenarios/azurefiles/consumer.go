package azurefiles

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	"example.com/queuelab/sim/model"
)

// reducedSessions is more than the invented traffic opens in one entity.
const reducedSessions = 32

type consumer struct {
	name string
	from *entity
	app  *app // nil: the SDK
	// own replaces the app's settings: what the function's binding sets, and what was changed to fit the simulator.
	// One with no value removes the app's.
	own settings
	// scale is nil if the number of instances is fixed.
	scale    settings
	location // Of its app.
}

// settings are those of a consumer that is a function.
func (c consumer) settings() (all, retry settings) {
	all, retry = c.app.host.consumerSettings(c.from, c.own.isTrue("isBatched"))
	all = slices.Concat(c.app.hosting, all)
	for _, own := range c.own {
		all.set(own)
	}
	return slices.DeleteFunc(all, func(s setting) bool { return s.value == "" }), retry
}

// handlers is the least number of messages that an instance can work on at once.
func (c consumer) handlers() int {
	if c.app == nil {
		return defaultHandlers
	}
	all, _ := c.settings()
	key, usual := "maxConcurrentCalls", model.FunctionsCallsPerCore*max(all.number("cores"), 1)
	switch {
	case all.isTrue("isBatched"):
		return 1
	case c.from.kind == storageQueue:
		key, usual = "batchSize", model.FunctionsBatchSize
	case c.from.hasSessions():
		key, usual = "maxConcurrentSessions", model.DefaultMaxConcurrentSessions
	}
	return min(max(cmp.Or(all.number(key), usual), 1), model.MaxHandlers)
}

// exceedLimits reports whether the consumers may have more handlers or prefetch buffers than the simulator allows.
func exceedLimits(consumers []consumer) bool {
	var handlers, prefetched, asked float64
	for _, c := range consumers {
		var all settings
		if c.app != nil {
			all, _ = c.settings()
		}
		instances, each, buffers := float64(max(all.number("instances"), c.scale.number("max"), 1)), c.handlers(), 1
		switch {
		case c.app == nil:
		case c.from.kind == storageQueue:
			each += cmp.Or(all.number("newBatchThreshold"), model.FunctionsNewBatchThreshold(each, max(all.number("cores"), 1)))
		case c.from.hasSessions():
			buffers = each
			each *= max(all.number("maxConcurrentCallsPerSession"), 1)
		}
		handlers += instances * float64(each)
		prefetched += instances * float64(buffers) * float64(all.number("prefetchCount"))
		if all.isTrue("isBatched") {
			asked += instances * float64(cmp.Or(all.number(batchSizeKey), model.FunctionsMaxMessageBatchSize))
		}
	}
	return handlers > model.MaxHandlers || prefetched > model.MaxPrefetched || asked > model.MaxLiveMessages
}

// fitLimits keeps the functions within the simulator's limits. Extension 4 allows 2,000 sessions at once, which real
// apps seldom fill, while the simulator sets up a handler and a prefetch buffer for each.
func (b *workloadBuilder) fitLimits() {
	cut := func(c *consumer, key string, from, to int) {
		c.own.set(b.cut(c, key, from, to))
	}
	if !exceedLimits(b.consumers) {
		return
	}
	for i, c := range b.consumers {
		if c.app != nil && c.from.hasSessions() && c.handlers() > reducedSessions {
			cut(&b.consumers[i], "maxConcurrentSessions", c.handlers(), reducedSessions)
		}
	}
	if exceedLimits(b.consumers) {
		b.fitScales()
	}
	if !exceedLimits(b.consumers) {
		return
	}
	for i, c := range b.consumers {
		if c.app != nil && c.app.hosting.number("instances") > 1 {
			cut(&b.consumers[i], "instances", c.app.hosting.number("instances"), 1)
		}
	}
}

func (b *workloadBuilder) cut(c *consumer, key string, from, to int) setting {
	b.note(c.location, c.name,
		"%s is cut from %d to %d, to stay within the limits of 100,000 handlers and a million prefetched messages", key, from, to)
	return setting{key: key, value: strconv.Itoa(to),
		comment: "Ours: the app's " + strconv.Itoa(from) + " is past the simulator's limits."}
}

// fitScales gives the consumers that scale the highest common max with which they are within the limits.
func (b *workloadBuilder) fitScales() {
	most := sort.Search(model.MaxHandlers, func(n int) bool {
		trial := slices.Clone(b.consumers)
		for i, c := range trial {
			trial[i].scale = settings{{key: "max", value: strconv.Itoa(min(c.scale.number("max"), n+1))}}
		}
		return exceedLimits(trial)
	})
	most = max(most, 1)
	for i, c := range b.consumers {
		for _, key := range []string{"min", "max"} {
			if given := c.scale.number(key); given > most {
				b.consumers[i].scale.set(b.cut(&c, key, given, most))
			}
		}
	}
}

// inventConsumers gives each function whose trigger is known its entity, and likewise each app that KEDA scales. Each section
// of another app's host.json gets an entity of its own, and every entity left gets a consumer too.
func (b *workloadBuilder) inventConsumers() {
	apps := b.apps[:min(len(b.apps), maxConsumers)]
	for _, a := range b.apps[len(apps):] {
		b.note(a.location, a.label, "the app is left out, as there are %d already", maxConsumers)
	}
	for _, a := range apps {
		for _, f := range a.functions {
			b.add(consumer{name: b.names.unique(f.name), from: f.from, app: a, own: f.own})
		}
	}
	receivable := b.entities.receivable()
	workers := b.workers[:min(len(b.workers), maxConsumers)]
	for _, w := range b.workers[len(workers):] {
		b.note(w.location, w.name, "the app is left out, as there are %d already", maxConsumers)
	}
	for _, w := range workers {
		if slices.Contains(receivable, w.from) {
			b.add(consumer{name: b.names.unique(w.name), from: w.from, scale: w.scale, location: w.location})
		} else {
			b.note(w.location, w.name, "it is left out, as %s forwards its messages, is disabled or is a poison queue", w.from.path())
		}
	}
	known := len(b.consumers)
	unassigned := filtered(apps, func(a *app) bool { return len(a.functions) == 0 })
	for _, a := range unassigned {
		b.assignApp(a)
	}
	for _, e := range slices.Clone(b.unread) {
		c, role := consumer{from: e}, "-worker"
		if len(unassigned) > 0 { // An app's settings hold for all its functions (FN-CFG-1).
			i := slices.IndexFunc(unassigned, func(a *app) bool { return a.host.section(e) != nil })
			c.app, role = unassigned[max(i, 0)], "-function"
		}
		c.name = b.names.forEntity(e, role)
		b.add(c)
	}
	for _, c := range b.consumers[known:] {
		if c.app != nil && (len(apps) > 1 || c.app.hostFile == nil) {
			b.note(c.app.location, c.from.path(),
				"given to %s, as the files do not say which app reads which queue; to change that, edit the consumers' `from`",
				c.app.label)
		}
	}
	for _, a := range apps {
		shared := a.scaling != nil && a.scaling.plan != model.FlexConsumptionPlan
		if shared && len(filtered(b.consumers, func(c consumer) bool { return c.app == a })) > 1 {
			b.note(a.site.location, a.site.label(),
				"each of its functions scales alone here; on this plan they share the app's instances")
		}
	}
}

func (b *workloadBuilder) add(c consumer) {
	if len(b.consumers) >= maxConsumers {
		b.note(location{}, c.from.path(), "no consumer is invented, as there are %d already", maxConsumers)
		return
	}
	b.unread = slices.DeleteFunc(b.unread, func(e *entity) bool { return e == c.from })
	if c.app != nil {
		c.location, c.scale = c.app.location, c.app.scaling.of(c.name, len(c.app.functions) > 0)
	}
	if c.app != nil && c.from.kind != storageQueue {
		b.inferBatches(&c)
		b.dropUnsimulated(&c)
	}
	b.consumers = append(b.consumers, c)
}

func (b *workloadBuilder) assignApp(a *app) {
	onlyStorage := len(b.unread) > 0 && !slices.ContainsFunc(b.unread, func(e *entity) bool { return e.kind != storageQueue })
	switch h := a.host; {
	case h.serviceBus != nil:
		b.assignQueue(a, "function", queue, h.serviceBus.forSessions())
		if h.storage != nil {
			b.assignQueue(a, "queueFunction", storageQueue, false)
		}
	case h.storage != nil || onlyStorage:
		b.assignQueue(a, "function", storageQueue, false)
	case a.hostFile == nil && len(b.unread) == 0:
		b.note(a.location, a.site.label(), "the app is left out, as no queue is left for it")
		return
	default:
		b.assignQueue(a, "function", queue, false)
		if a.hostFile != nil {
			b.note(a.location, "",
				"there is no section for queues or serviceBus, so the function has the defaults of a Service Bus trigger")
		}
	}
	if a.hostFile == nil {
		b.note(a.location, a.site.label(),
			"its host.json is not among the files, so the trigger has its defaults where no app setting overrides them")
	}
}

// assignQueue gives an app the first unread entity of a service, or an invented one.
func (b *workloadBuilder) assignQueue(a *app, name string, k kind, sessions bool) {
	fits := func(e *entity) bool { return (e.kind == storageQueue) == (k == storageQueue) }
	i := slices.IndexFunc(b.unread, func(e *entity) bool { return fits(e) && e.hasSessions() == sessions })
	if i < 0 {
		i = slices.IndexFunc(b.unread, fits)
	}
	c := consumer{name: b.names.unique(name), app: a}
	if i >= 0 {
		c.from = b.unread[i]
	} else {
		c.from = b.inventQueue(k, sessions)
	}
	b.add(c)
}

func (b *workloadBuilder) inventQueue(k kind, sessions bool) *entity {
	e := b.entities.findOrAdd(nil, nil, k, b.names.unique(map[kind]string{queue: "messages", storageQueue: "tasks"}[k]), location{})
	e.comment = "Invented: host.json does not describe the queue."
	if sessions && b.serviceBus.get("tier") != "basic" { // SB-TIER-2
		e.set(setting{key: "requiresSession", value: "true", comment: "Assumed, as host.json has options for sessions."})
	}
	return e
}

// inferBatches tells a batch trigger from its batch size, where no file shows the signature that decides it (FN-SB-10).
func (b *workloadBuilder) inferBatches(c *consumer) {
	all, _ := c.settings()
	switch size := all.find(batchSizeKey); {
	case size.value == "" || all.get("isBatched") != "":
	case c.own.get(batchSizeKey) != "" || c.app.host.serviceBus.forBatches():
		c.own.set(setting{key: "isBatched", value: "true", comment: "Assumed, as a batch size is given.", location: size.location})
		b.note(size.location, c.name,
			"a batch size is given, so the function is assumed to take batches; if it takes single messages, remove isBatched")
	default:
		b.note(size.location, c.name, "there are settings for batches and for single messages, "+
			"and the function is assumed to take single messages; if it takes batches, add isBatched: true")
	}
}

// dropUnsimulated leaves out the settings of a Service Bus function that the loader would refuse, though the host starts with them.
func (b *workloadBuilder) dropUnsimulated(c *consumer) {
	all, _ := c.settings()
	drop := func(key, why string) {
		b.note(all.find(key).location, c.name, "%s: %s is left out, as %s", key, all.get(key), why)
		c.own.set(setting{key: key})
	}
	if all.isTrue("isBatched") && all.get(batchSizeKey) != "1" {
		if all.number("prefetchCount") > 0 {
			drop("prefetchCount", "prefetch is not simulated together with batches")
		}
		if all.number("maxConcurrentCallsPerSession") > 1 {
			drop("maxConcurrentCallsPerSession", "a batch trigger runs one batch at a time") // FN-SB-10
		}
	}
	if all.isTrue("enableCrossEntityTransactions") && b.serviceBus.get("tier") == "basic" { // SB-TIER-2
		drop("enableCrossEntityTransactions", "the Basic tier has no transactions")
	}
}
