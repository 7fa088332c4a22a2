package scenarios

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

type faultSpec struct {
	yf.Given
	model.Fault
	down time.Duration
}

// faultKeys lists the keys that each kind of fault takes beside its own, and an example of it.
var faultKeys = [...]struct {
	keys    []string
	example string
}{
	model.Crash:       {[]string{"at", "every", "during", "down", "instance", "silent"}, "{crash: worker, at: 2m, down: 10s}"},
	model.LoseReplies: {[]string{"chance", "during", "calls"}, "{loseReplies: shop, chance: 1%, during: [0, 5m]}"},
	model.Outage:      {[]string{"at", "for"}, "{outage: servicebus, at: 2m, for: 30s}"},
	model.DropLocks:   {[]string{"at"}, "{dropLocks: orders, at: 2m}"},
	model.Failover:    {[]string{"at", "planned"}, "{failover: servicebus, at: 2m}"},
	model.Disconnect:  {[]string{"at", "instance"}, "{disconnect: worker, at: 2m}"},
	model.Stop:        {[]string{"at", "grace", "down", "instance"}, "{stop: worker, at: 2m, grace: 30s, down: 10s}"},
	model.Deploy:      {[]string{"at", "grace", "down", "atOnce"}, "{deploy: worker, at: 2m, grace: 30s, down: 10s, atOnce: 1}"},
	model.Slow:        {[]string{"at", "for", "by"}, "{slow: database, at: 2m, for: 1m, by: 10}"},
}

func faultType() yf.Type[faultSpec] {
	type s = faultSpec
	target := func(kind model.FaultKind, doc string) yf.Field[s] {
		return yf.Key(kind.String(), doc, textType, func(s *s) *string { return &s.Target })
	}
	instances := yf.AnyOf(handlerCountType.Schema, &yf.Schema{Enum: []string{"all", "any"}})
	instance := yf.Scalar("a number, all or any", instances, func(text string) (int, error) {
		switch n, err := units.ParseInteger(text); {
		case strings.EqualFold(text, "all"):
			return model.AllInstances, nil
		case strings.EqualFold(text, "any"):
			return model.AnyInstance, nil
		case err != nil || n < 1 || n > model.MaxHandlers:
			return 0, fmt.Errorf("%s is not an instance; use its number, from 1, or all, or any", yf.Quote(text))
		default:
			return int(n), nil
		}
	})
	call := yf.Convert(yf.Enum[uint8]("send", "receive", "settle"), func(i uint8) (model.CallKinds, error) {
		return model.Sends << i, nil
	})
	return yf.Table[s]{What: "a fault", Fields: []yf.Field[s]{
		target(model.Crash, "The consumer to kill; or command, the program that simulate serve runs."),
		target(model.LoseReplies, "The producer or consumer whose calls arrive but are not answered; or command, the real clients."),
		target(model.Outage, "What stops: servicebus, storage, or a name in a consumer's dependsOn."),
		target(model.DropLocks, "The Service Bus entity whose locks are all freed."),
		target(model.Failover, "The service that moves to its second region: servicebus or storage."),
		target(model.Disconnect, "The producer or consumer whose connections break; or command, the real clients."),
		target(model.Stop, "The consumer that takes no more messages, lets its handlers finish, and ends."),
		target(model.Deploy, "The consumer whose instances are stopped, one group after another."),
		target(model.Slow, "The name in a consumer's dependsOn that makes runs take longer."),
		yf.Key("at", "When it strikes.", timeType, func(s *s) *time.Duration { return &s.At }),
		yf.Key("down", "crash, stop and deploy: how long an instance is down after its end.",
			timeType, func(s *s) *time.Duration { return &s.down }).Default("10s"),
		yf.Key("instance", "crash, stop and disconnect: which instance, from 1; or all; or any, drawn for each crash.",
			instance, func(s *s) *int { return &s.Instance }).Default("all"),
		yf.Key("silent", "crash: a hang or a vanished machine, which the broker does not notice.",
			boolType, func(s *s) *bool { return &s.Silent }).Default("false"),
		yf.Key("every", "crash: the time between crashes, in place of at.",
			yf.Pointer(distributionType), func(s *s) **model.Distribution { return &s.Every }),
		yf.Key("during", "loseReplies and repeated crashes: the window [FROM, TO).",
			windowType, func(s *s) *model.Window { return &s.During }).Default("[0, never]"),
		yf.Key("for", "outage and slow: how long it lasts.", intervalType, func(s *s) *time.Duration { return &s.For }),
		yf.Key("chance", "loseReplies: the share of replies lost.",
			chanceType, func(s *s) *float64 { return &s.Chance }).Default("100%"),
		yf.Key("calls", "loseReplies: the kinds of call affected.",
			yf.Convert(yf.OneOrMore(call), union),
			func(s *s) *model.CallKinds { return &s.Calls }).Default("[send, receive, settle]"),
		yf.Key("planned", "failover: wait until the second region has caught up.",
			boolType, func(s *s) *bool { return &s.Planned }).Default("false"),
		yf.Key("grace", "stop and deploy: how long handlers may go on before they are killed. To deploy a function, 0 by default.",
			timeType, func(s *s) *time.Duration { return &s.Grace }).Default(defaultGrace),
		yf.Key("atOnce", "deploy: how many instances stop together.",
			handlerCountType, func(s *s) *int { return &s.AtOnce }).Default("1"),
		yf.Key("by", "slow: how many times as long a run takes.", factorType, func(s *s) *float64 { return &s.By }),
	}}.Type()
}

// faultResolver resolves one item of faults.
type faultResolver struct {
	*resolver
	f *faultSpec
	// added means that the fault joins a run that has begun, and so needs no time and may name an entity made since.
	added bool
}

func (r faultResolver) resolve() model.Fault {
	f := r.f
	var kinds []string
	for kind := range model.FaultKind(len(faultKeys)) {
		if f.Has(kind.String()) {
			f.Kind, kinds = kind, append(kinds, kind.String())
		}
	}
	switch {
	case len(kinds) > 1:
		r.Errorf(f.KeyAt(kinds[1]), "%s and %s are two faults; make each an item of the list", kinds[0], kinds[1])
	case f.Malformed:
	case len(kinds) == 0:
		r.Errorf(f.KeyAt(), "a fault needs one of crash, stop, deploy, disconnect, loseReplies, outage, slow, dropLocks or failover, as in %s",
			faultKeys[model.Crash].example)
	default:
		r.checkKeys()
		if f.IsValid(kinds[0]) {
			r.resolveTarget(f.ValueAt(kinds[0]))
		}
	}
	return f.Fault
}

func (r faultResolver) checkKeys() {
	f, form, kind := r.f, faultKeys[r.f.Kind], r.f.Kind.String()
	for _, key := range f.Keys() {
		if key != kind && !slices.Contains(form.keys, key) {
			r.Errorf(f.KeyAt(key), "%s does not go with %s, which takes %s; write it as %s",
				key, kind, strings.Join(form.keys, ", "), form.example)
			return
		}
	}
	switch {
	case f.Has("every"):
		r.refuse(&f.Given, "a crash comes once or again and again; keep %s or every, which during can limit", "at")
		if f.IsValid("every") && max(f.Every.A, f.Every.B) < time.Millisecond {
			r.Errorf(f.ValueAt("every"), "crashes need time between them; use 1ms or more")
		}
	case f.Kind == model.LoseReplies:
		if f.Calls == 0 {
			r.Errorf(f.ValueAt("calls"), "no kind of call is listed; choose from send, receive, settle")
		}
	case !f.Has("at") && !r.added:
		r.Errorf(f.KeyAt(kind), "this fault needs at; write it as %s", form.example)
	case f.Kind == model.Outage && !f.Has("for"):
		r.Errorf(f.KeyAt(kind), "an outage needs for; write it as %s", form.example)
	case f.Kind == model.Slow && (!f.Has("for") || !f.Has("by")):
		r.Errorf(f.KeyAt(kind), "slow needs for and by; write it as %s", form.example)
	default:
		r.refuse(&f.Given, "%s limits repeated crashes; add every in place of at, or remove it", "during")
	}
	if slices.Contains(form.keys, "down") {
		f.For = f.down
	}
	if !f.Kind.IsOrderlyStop() {
		f.Grace, f.AtOnce = 0, 0
	}
}

// resolveTarget spells the target as it is declared, and checks that the fault can happen to it.
func (r faultResolver) resolveTarget(at yf.Position) {
	f, name := r.f, r.f.Target
	services := []string{model.ServiceBus.String(), model.Storage.String()}
	service := strings.NewReplacer(" ", "", "-", "").Replace(strings.ToLower(name))
	switch {
	case f.Kind.IsOfClient() && r.meansRealClients(name):
		f.Target = model.RealClients
		r.refuseInstance("command is one program")
	case f.Kind == model.Crash:
		r.crashTarget(at)
	case f.Kind.IsOrderlyStop():
		r.stopTarget(at)
	case f.Kind == model.Slow:
		r.slowTarget(at, slices.Contains(services, service))
	case f.Kind.IsOfClient():
		r.clientTarget(at)
	case f.Kind == model.DropLocks:
		r.lockTarget(at)
	case slices.Contains(services, service):
		f.Target = service
		if f.Kind == model.Failover {
			r.checkFailover(at)
		}
	case f.Kind == model.Failover:
		r.unknown(at, "service", name, services)
	default:
		f.Target = r.dependencies[strings.ToLower(name)]
		if f.Target == "" && !r.Full() {
			names := append(services, slices.Sorted(maps.Values(r.dependencies))...)
			r.unknown(at, "service or dependency (a name in a consumer's dependsOn)", name, names)
		}
	}
}

// meansRealClients is false if a producer or consumer has the name.
func (r faultResolver) meansRealClients(name string) bool {
	return strings.EqualFold(name, model.RealClients) && r.producers.find(name) == nil && r.consumers.find(name) == nil
}

// unknownClient offers command too, to a scenario that has no such client of its own or a name that is close to it.
func (r faultResolver) unknownClient(at yf.Position, what string, names []string) {
	isClose := suggest.Closest(r.f.Target, []string{model.RealClients}) != ""
	if (isClose || len(names) == 0) && r.meansRealClients(model.RealClients) {
		names = append(slices.Clip(names), model.RealClients)
	}
	r.unknown(at, what, r.f.Target, names)
}

func (r faultResolver) refuseInstance(why string) {
	if r.f.Instance != model.AllInstances {
		r.Errorf(r.f.KeyAt("instance"), "%s, and has no instances; remove instance", why)
	}
}

func (r faultResolver) crashTarget(at yf.Position) {
	if entry := r.consumers.find(r.f.Target); entry != nil {
		r.consumerTarget(entry)
	} else {
		r.unknownClient(at, "consumer", r.consumers.names)
	}
}

func (r faultResolver) stopTarget(at yf.Position) {
	switch entry := r.consumers.find(r.f.Target); {
	case entry != nil:
		r.consumerTarget(entry)
		if r.f.Kind == model.Deploy && entry.Value.Host == model.Functions { // FN-SCALE-6
			r.f.Grace = givenOr(&r.f.Given, "grace", r.f.Grace, 0)
		}
	case r.meansRealClients(r.f.Target):
		r.Errorf(at, "%s is only for simulated consumers; for the command, use crash or disconnect", r.f.Kind)
	default:
		r.unknown(at, "consumer", r.f.Target, r.consumers.names)
	}
}

func (r faultResolver) slowTarget(at yf.Position, isService bool) {
	switch name := r.dependencies[strings.ToLower(r.f.Target)]; {
	case name != "":
		r.f.Target = name
	case isService:
		r.Errorf(at, "slow is for a name in a consumer's dependsOn; to make a service slow, raise its latency")
	default:
		r.unknown(at, "dependency (a name in a consumer's dependsOn)", r.f.Target, slices.Sorted(maps.Values(r.dependencies)))
	}
}

func (r faultResolver) consumerTarget(entry *yf.Entry[consumerSpec]) {
	f := r.f
	f.Target = entry.Name
	if c := &entry.Value; f.Instance > c.MostInstances() && isKnown(&c.Given, "instances") && isKnown(&c.Given, "scale") {
		r.Errorf(f.ValueAt("instance"), "%s has no instance %d; use 1 to %d, or raise its %s",
			c.Name, f.Instance, c.MostInstances(), c.InstancesKey())
	}
}

func (r faultResolver) lockTarget(at yf.Position) {
	if r.added {
		r.f.Target = withoutSubscriptionsSegment(strings.TrimSpace(r.f.Target))
		return
	}
	fits := func(e *entity) bool { return e.Service == model.ServiceBus && e.holdsMessages() }
	switch e := r.entities.lookUp(at, r.f.Target, "queue or subscription", fits); {
	case e == nil:
	case fits(e):
		r.f.Target = e.Name
	default:
		r.Errorf(at, "%s has no locks to drop (SB-LOCK-12); name a Service Bus queue or subscription", e.Name)
	}
}

func (r faultResolver) clientTarget(at yf.Position) {
	f := r.f
	switch producer, consumer := r.producers.find(f.Target), r.consumers.find(f.Target); {
	case producer != nil && consumer != nil:
		r.Errorf(at, "%s names both a producer and a consumer; rename one", yf.Quote(f.Target))
	case producer != nil:
		f.Target = producer.Name
		if f.Kind == model.Disconnect {
			r.refuseInstance(producer.Name + " is a producer")
		}
		if target := r.entities.find(producer.Value.To); target != nil && target.Kind == model.DirectEntity {
			r.Errorf(at, "%s makes direct calls, which have no broker to reply; remove the fault, or send to a queue", producer.Name)
		}
	case consumer != nil:
		r.consumerTarget(consumer)
	case !r.Full():
		r.unknownClient(at, "producer or consumer", slices.Concat(r.producers.names, r.consumers.names))
	}
}

func (r faultResolver) checkFailover(at yf.Position) {
	f, namespace, account := r.f, &r.spec.namespace, &r.spec.account
	if f.Target == model.Storage.String() {
		if !account.HasSecondRegion() && !isFaulty(&account.Given, "redundancy") && !account.Malformed {
			r.Errorf(at, "%s has no second region (SQ-RED-1); set storage.redundancy to GRS or GZRS", account.Redundancy)
		}
		return
	}
	switch namespace.geo.Mode {
	case model.NoGeo:
		if !isFaulty(&namespace.Given, "geo") && !namespace.Malformed {
			r.Errorf(at, "the namespace has no second region (SB-TIER-3); "+
				"set servicebus to {tier: premium, geo: {mode: asynchronous}}, or another mode")
		}
	case model.DisasterRecovery:
		if f.Planned {
			r.Errorf(f.KeyAt("planned"), "disaster recovery copies no messages, so there is nothing to catch up on (SB-GEO-1); "+
				"remove planned, or use replication")
		}
		if r.failedOver {
			r.Errorf(at, "a disaster-recovery failover ends the pairing, so there is no second (SB-GEO-2); keep one")
		}
		r.failedOver = true
	}
}
