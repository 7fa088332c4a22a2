package sim_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
)

// Random scenarios make trouble only in their first minutes, and then have time to recover.
const (
	troubleEnds = 3 * time.Minute
	longEnough  = 40 * time.Minute
)

// keys is a YAML map. Scenarios are made as files, so that a failing one can be handed to simulate run.
type keys map[string]any

type list = []any

// generator makes up a scenario that the loader accepts.
type generator struct {
	*rand.Rand
	premium bool
	geo     string // the mode; "": no second region

	queues, topics, producers, consumers keys
	targets                              []entity // what can be sent to
	sources                              []entity // what can be read
	faults                               list
}

// entity is an entity, with what a client must know to use it.
type entity struct {
	name                                   string
	storage, sessions, deadLetters, direct bool
	rank                                   int // messages only move to a lower rank, so none goes round for ever
}

func randomScenario(seed uint64) keys {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), queues: keys{}, topics: keys{}, producers: keys{}, consumers: keys{}}
	file := keys{"seed": seed, "until": longEnough.String(), "servicebus": g.namespace(), "storage": g.account()}
	if g.oneIn(8) {
		g.addConsumer(entity{direct: true})
	}
	for rank := 1; rank == 1 || rank < 4 && !g.oneIn(3); rank++ {
		switch g.IntN(4) {
		case 0:
			g.addStorageQueue(rank)
		case 1:
			g.addTopic(rank)
		default:
			g.addQueue(rank)
		}
	}
	g.addProducer(g.targets[len(g.targets)-1])
	for g.oneIn(3) {
		g.addProducer(g.targets[g.IntN(len(g.targets))])
	}
	for i := 0; i < len(g.sources); i++ { // A consumer may add a side queue.
		for range g.pick(1, 1, 1, 1, 1, 2, 0).(int) {
			g.addConsumer(g.sources[i])
		}
	}
	g.addServiceFaults(file)
	file["queues"], file["topics"], file["faults"] = g.queues, g.topics, g.faults
	file["producers"], file["consumers"] = g.producers, g.consumers
	return file
}

// withDisconnects cuts the clients of one scenario in three. It draws by itself, so the recorded results do without it.
func withDisconnects(file keys, seed uint64) keys {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 2)), faults: file["faults"].(list)}
	if !g.oneIn(3) {
		return file
	}
	producers, consumers := file["producers"].(keys), file["consumers"].(keys)
	for _, name := range slices.Sorted(maps.Keys(producers)) {
		if to := producers[name].(keys)["to"].(string); consumers[to] == nil { // A direct call has no connection.
			g.addDisconnects(name, false)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(consumers)) {
		g.addDisconnects(name, true)
	}
	file["faults"] = g.faults
	return file
}

func (g *generator) addDisconnects(client string, hasInstances bool) {
	for range g.IntN(6) {
		step := g.pick(5*time.Millisecond, 505*time.Millisecond, time.Second).(time.Duration)
		fault := keys{"disconnect": client, "at": (step * time.Duration(g.IntN(30))).String()}
		if hasInstances {
			g.maybe(3, fault, "instance", 1, "any")
		}
		g.faults = append(g.faults, fault)
	}
}

func (g *generator) oneIn(n int) bool        { return g.IntN(n) == 0 }
func (g *generator) pick(options ...any) any { return options[g.IntN(len(options))] }

// maybe sets a key one time in n.
func (g *generator) maybe(n int, into keys, key string, options ...any) bool {
	if !g.oneIn(n) {
		return false
	}
	into[key] = g.pick(options...)
	return true
}

// moment favours round times, since ties are where the order of events matters.
func (g *generator) moment() string {
	step := g.pick(10*time.Millisecond, time.Second, 5*time.Second).(time.Duration)
	return (step * time.Duration(g.IntN(12))).String()
}

func (g *generator) window() list {
	return list{g.pick("0s", "0s", "2s"), g.pick("5s", "30s", troubleEnds.String())}
}

func (g *generator) work() any {
	return g.pick("0s", "10ms", "100ms", "1s", "1s", "5s", "12s", "70s", keys{"exponential": "2s"},
		keys{"uniform": list{"0s", "2s"}}, keys{"p50": "1s", "p99": "40s"})
}

func (g *generator) namespace() keys {
	k := keys{}
	g.maybe(2, k, "latency", "0s", "1s", "3s")
	g.maybe(20, k, "disableLocalAuth", true)
	g.premium = g.maybe(3, k, "tier", "premium")
	if g.premium && !g.oneIn(4) {
		g.geo = g.pick("disaster-recovery", "synchronous", "asynchronous", "asynchronous").(string)
		k["geo"] = keys{"mode": g.geo}
	}
	return k
}

func (g *generator) account() keys {
	k := keys{"redundancy": "GRS", "lag": g.pick("3s", "20s")}
	g.maybe(2, k, "latency", "0s", "1s")
	g.maybe(4, k, "logging", true)
	return k
}

func (g *generator) addStorageQueue(rank int) {
	s := entity{name: fmt.Sprint("store", rank), storage: true, rank: rank}
	g.queues[s.name] = keys{"service": "storage"}
	g.targets, g.sources = append(g.targets, s), append(g.sources, s)
}

func (g *generator) addQueue(rank int) {
	s, k := entity{name: fmt.Sprint("queue", rank), rank: rank}, g.sending()
	g.maybe(30, k, "status", "SendDisabled", "ReceiveDisabled")
	g.addReceiving(&s, k)
	g.queues[s.name], g.targets = k, append(g.targets, s)
}

func (g *generator) addTopic(rank int) {
	topic, k, subscriptions := entity{name: fmt.Sprint("topic", rank), rank: rank}, g.sending(), keys{}
	for i := range 1 + g.IntN(3) {
		name, sub := fmt.Sprint("sub", i), keys{}
		g.addReceiving(&entity{name: topic.name + "/" + name, rank: rank}, sub)
		g.maybe(2, sub, "rules", keys{"odd": keys{"sql": "n % 2 = 1"}}, keys{"failing": keys{"sql": "6 / (n - 2) > 1"}},
			keys{"low": keys{"sql": "n < 3"}, "marked": keys{"sql": "n > 1", "action": "SET n = n + 1"}},
			keys{"first": keys{"correlation": keys{"properties": keys{"n": 1}}}})
		subscriptions[name] = sub
	}
	k["subscriptions"] = subscriptions
	g.topics[topic.name], g.targets = k, append(g.targets, topic)
}

func (g *generator) sending() keys {
	k := keys{}
	if g.maybe(5, k, "requiresDuplicateDetection", true) {
		g.maybe(2, k, "duplicateDetectionHistoryTimeWindow", "20s")
	}
	if g.premium && !strings.HasSuffix(g.geo, "synchronous") { // SB-GEO-8
		g.maybe(2, k, "maxMessageSizeInKilobytes", 102400)
	}
	if !g.premium {
		g.maybe(8, k, "enablePartitioning", true)
	}
	g.maybe(5, k, "defaultMessageTimeToLive", "5s", "30s")
	return k
}

func (g *generator) addReceiving(s *entity, k keys) {
	g.maybe(1, k, "lockDuration", "5s", "10s", "1m")
	g.maybe(2, k, "maxDeliveryCount", 1, 2, 3)
	g.maybe(2, k, "deadLetteringOnMessageExpiration", true)
	next, found := g.target(func(to entity) bool { return !to.storage && !to.direct })
	if !found || !g.maybe(5, k, "forwardTo", next.name) {
		s.sessions = g.maybe(2, k, "requiresSession", true)
		g.sources = append(g.sources, *s)
		if g.oneIn(6) {
			g.faults = append(g.faults, keys{"dropLocks": s.name, "at": g.moment()})
		}
	}
	if (!found || !g.maybe(6, k, "forwardDeadLetteredMessagesTo", next.name)) && g.oneIn(4) {
		g.sources = append(g.sources, entity{name: s.name + "/$deadletterqueue", deadLetters: true, rank: s.rank})
	}
}

func (g *generator) target(fits func(entity) bool) (entity, bool) {
	for _, i := range g.Perm(len(g.targets)) {
		if fits(g.targets[i]) {
			return g.targets[i], true
		}
	}
	return entity{}, false
}

func (g *generator) addProducer(to entity) {
	name := fmt.Sprint("producer", len(g.producers))
	k := g.pick(keys{"count": 1 + g.IntN(20)}, keys{"every": "1s", "count": 20}, keys{"every": "5s", "for": "1m"},
		keys{"rate": "1/s", "for": "30s"}, keys{"times": list{"0s", "5s", "5s", "1m"}},
		keys{"stages": list{keys{"rate": "10/s", "for": "2s"}, keys{"rate": "20/m", "for": "30s"}}}).(keys)
	if g.oneIn(60) {
		k = keys{"count": g.pick(1100, 2100)} // past a second's allowance
	}
	g.producers[name], k["to"] = k, to.name
	g.fillMessage(k, to)
	if to.direct {
		return
	}
	g.maybe(5, k, "messageId", keys{"between": list{1, 9}, "text": "id-{n}"})
	g.maybe(6, k, "size", "100KB", "900KB", "90MB", keys{"choice": list{"1KB", "50KB", "300KB"}})
	g.maybe(6, k, "maxConcurrentSends", 1, 3)
	g.maybe(10, k, "claimCheck", keys{"above": "40KB"}, keys{"latency": "1s"})
	if k["delay"] != nil || g.maybe(12, k, "scheduledAt", "20s") {
		g.maybe(2, k, "cancel", keys{"chance": "50%"}, keys{"after": "5s", "when": "n > 2"})
	}
	if !to.storage {
		g.maybe(4, k, "batchSize", 2, 10)
	}
	if back, found := g.target(func(s entity) bool { return s.rank < to.rank && !s.direct }); found {
		k["replyTo"], k["replyToSessionId"] = back.name, name
	}
	g.fillClient(name, k, to)
}

func (g *generator) fillMessage(k keys, to entity) {
	k["properties"] = keys{"n": keys{"between": list{1, 4}}}
	if to.sessions && !g.oneIn(20) || !g.oneIn(3) {
		k["sessionId"] = g.pick("a", keys{"cycle": list{"a", "b", "c"}}, keys{"choice": list{"a", "b"}})
	}
	if to.direct {
		return
	}
	g.maybe(6, k, "timeToLive", "10s", "1m")
	g.maybe(6, k, "delay", "1s", "5s")
	if to.storage && !g.oneIn(4) {
		k["encoding"] = "base64"
	}
}

func (g *generator) fillClient(name string, k keys, at entity) {
	g.maybe(2, k, "clientRetryOptions", keys{"tryTimeout": "5s"}, keys{"maxRetries": 0, "tryTimeout": "10s"},
		keys{"mode": "fixed", "delay": "1s"})
	grant := g.pick(keys{"sas": list{"Manage"}}, keys{"sas": list{"Listen"}}, keys{"role": "Azure Service Bus Data Owner"}).(keys)
	if at.storage {
		grant = g.pick(keys{"sas": "raup"}, keys{"role": "Storage Queue Data Message Processor"}).(keys)
	}
	g.maybe(2, grant, "from", "3s")
	g.maybe(2, grant, "expiresAt", "10s", "40s")
	g.maybe(15, k, "access", list{grant})
	if g.oneIn(6) {
		fault := keys{"loseReplies": name, "chance": g.pick("10%", "50%", "100%"), "during": g.window()}
		if k["from"] != nil {
			g.maybe(2, fault, "calls", list{"receive"}, list{"settle"}, list{"send", "settle"})
		}
		g.faults = append(g.faults, fault)
	}
}

func (g *generator) addServiceFaults(file keys) {
	uses := func(storage bool) bool {
		_, found := g.target(func(s entity) bool { return !s.direct && s.storage == storage })
		return found
	}
	for _, service := range []string{"servicebus", "storage"} {
		if !uses(service == "storage") {
			delete(file, service)
			continue
		}
		if g.oneIn(5) {
			g.faults = append(g.faults, keys{"outage": service, "at": g.moment(), "for": g.pick("1s", "15s", "70s")})
		}
		for (g.geo != "" || service == "storage") && g.oneIn(3) {
			fault := keys{"failover": service, "at": g.moment()}
			g.faults = append(g.faults, fault)
			if g.geo == "disaster-recovery" { // SB-GEO-2
				break
			}
			g.maybe(3, fault, "planned", true)
		}
	}
}

func (g *generator) addConsumer(from entity) {
	name, k := fmt.Sprint("consumer", len(g.consumers)), keys{"work": g.work()}
	g.consumers[name] = k
	g.maybe(3, k, "instances", 2, 3)
	g.maybe(6, k, "start", "5s", "40s")
	switch {
	case from.direct:
		g.maybe(2, k, "concurrency", 3)
	case from.storage:
		g.fillStorageConsumer(k, from)
	default:
		g.fillProcessor(k, from)
	}
	var cases list
	for len(cases) < 3 && !g.oneIn(3) {
		cases = append(cases, g.handling(k, from))
	}
	if cases != nil {
		k["handle"] = cases
	}
	if from.direct {
		g.targets = append(g.targets, entity{name: name, direct: true})
	} else {
		k["from"] = from.name
		g.fillClient(name, k, from)
	}
	if g.oneIn(3) {
		fault := g.pick(keys{"at": g.moment()}, keys{"every": keys{"exponential": "15s"}, "during": g.window()}).(keys)
		fault["crash"], fault["down"] = name, g.pick("0s", "1s", "20s")
		g.maybe(2, fault, "instance", 1, "any")
		g.maybe(3, fault, "silent", true)
		g.faults = append(g.faults, fault)
	}
	if g.maybe(8, k, "dependsOn", list{"database"}) {
		g.faults = append(g.faults, keys{"outage": "database", "at": g.moment(), "for": "10s"})
	}
}

func (g *generator) fillStorageConsumer(k keys, from entity) {
	g.maybe(2, k, "batchSize", 2, 5, 32)
	if !from.deadLetters && g.maybe(2, k, "maxDequeueCount", 1, 3) && g.oneIn(2) {
		g.sources = append(g.sources, entity{name: from.name + "-poison", storage: true, deadLetters: true, rank: from.rank})
	}
	if g.maybe(2, k, "host", "functions") {
		g.maybe(3, k, "newBatchThreshold", 0, 3)
		g.maybe(2, k, "visibilityTimeout", "2s", "30s")
		g.maybe(3, k, "maxPollingInterval", "10s")
		g.maybe(3, k, "messageEncoding", "none")
		g.maybe(5, k, "functionTimeout", "4s")
		g.maybe(10, k, "work", "6m") // past the host's first renewal
		return
	}
	k["pollInterval"] = g.pick("5s", "10s")
	g.maybe(2, k, "concurrency", 2, 4)
	g.maybe(2, k, "visibilityTimeout", "5s", "10s")
	g.maybe(4, k, "renewEvery", "1s", "4s")
	g.maybe(4, k, "checkpointEvery", "1s", "3s")
}

func (g *generator) fillProcessor(k keys, from entity) {
	functions := g.maybe(4, k, "host", "functions")
	takes := !functions && g.maybe(5, k, "mode", "receive-and-delete")
	switch {
	case functions && g.maybe(3, k, "isBatched", true):
		k["maxMessageBatchSize"], k["minMessageBatchSize"], k["maxBatchWaitTime"] = 5, g.pick(1, 3), "2s"
		g.maybe(3, k, "functionTimeout", "4s")
	case !functions && g.maybe(6, k, "batchSize", 2, 5):
		k["concurrency"] = g.pick(1, 2)
	default:
		k["concurrency"] = g.pick(1, 2, 4)
		g.maybe(3, k, "prefetchCount", 1, 3, 10)
		if functions && g.maybe(5, k, "functionTimeout", "4s", "1m") {
			g.maybe(2, k, "plan", "consumption", "dedicated")
		}
		if !takes {
			g.maybe(3, k, "maxAutoLockRenewalDuration", "0s", "8s", "never")
		}
		if from.sessions {
			g.maybe(4, k, "maxConcurrentCallsPerSession", 2)
		}
	}
	if !takes {
		g.maybe(8, k, "autoCompleteMessages", false)
		g.maybe(2, k, "enableCrossEntityTransactions", true)
	}
	g.maybe(6, k, "keepState", "database")
	if from.sessions {
		g.maybe(2, k, "sessionIdleTimeout", "1s", "5s")
		if !functions {
			g.maybe(6, k, "sessionIds", list{"a"}, list{"a", "b", "c"})
		}
		g.maybe(3, k, "keepState", "session-state")
		if !takes {
			g.maybe(5, k, "checkpointEvery", "1s", "3s")
		}
	}
}

func (g *generator) handling(consumer keys, from entity) keys {
	k := keys{"during": g.window()}
	g.maybe(2, k, "when", "sys.DeliveryCount = 1", "n > 2", "[session.completed] < n - 1")
	g.maybe(2, k, "chance", "20%", "60%")
	g.maybe(5, k, "work", g.work())
	locks := !from.storage && !from.direct && consumer["mode"] == nil
	k["then"] = g.pick("complete", "complete", "ignore", "fail", "fail", "crash")
	if locks && !from.deadLetters {
		g.maybe(3, k, "then", "dead-letter", "defer", "defer")
	}
	switch k["then"] {
	case "crash":
		k["down"] = g.pick("1s", "10s")
		g.maybe(3, k, "silent", true)
	case "defer":
		g.maybe(2, k, "fetchAfter", "1s", "20s")
	case "complete":
		if locks && !from.deadLetters {
			g.maybe(2, k, "fetchDeferred", true)
		}
	}
	transaction := consumer["enableCrossEntityTransactions"] != nil
	var sends list
	for len(sends) < 3 && !g.oneIn(3) {
		to, found := g.target(func(s entity) bool { return s.rank < from.rank && !s.direct && (!transaction || !s.storage) })
		if !found {
			break
		}
		send := keys{"to": to.name}
		if !g.maybe(2, send, "copy", true) {
			g.fillMessage(send, to)
		}
		if !transaction && g.oneIn(4) {
			send = keys{"reply": true}
		}
		sends = append(sends, send)
	}
	if sends != nil {
		k["send"] = sends
		if transaction {
			k["transaction"] = true
		}
	}
	return k
}
