package azurefiles

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/units"
)

// The names of KEDA's scalers.
const (
	serviceBusScaler = "azure-servicebus"
	storageScaler    = "azure-queue"
)

// The defaults of KEDA, which Container Apps runs too, and of Kubernetes' Horizontal Pod Autoscaler.
const (
	defaultTarget        = 5
	defaultPolling       = 30 * time.Second
	defaultCooldown      = 5 * time.Minute
	defaultStabilization = 5 * time.Minute
	autoscalerPeriod     = 15 * time.Second
)

// scaledApp is a ScaledObject or a container app.
type scaledApp struct {
	resource
	name                                              *value
	min, max, polling, cooldown, stabilization, grace entry
	defaultMax                                        int
	rules                                             []scaleRule
	unmodelled                                        entries
	unknown                                           entry // What hides its rules, if anything does.
	onKubernetes                                      bool
	workload                                          *resource // The Deployment, if the files have it.
}

// scaleRule is one of KEDA's triggers. Its metadata may hold a connection string, so only known keys are read.
type scaleRule struct {
	scaler   string
	metadata *value
}

func (r scaleRule) isForQueue() bool {
	return strings.EqualFold(r.scaler, serviceBusScaler) || r.isForStorage()
}

func (r scaleRule) isForStorage() bool { return strings.EqualFold(r.scaler, storageScaler) }

// worker is an app that scales on the length of one entity, and so is taken to read it.
type worker struct {
	name string
	location
	from  *entity
	scale settings
}

// readWorkers reads the apps that KEDA scales.
func (s *system) readWorkers(o Options) {
	workloads := filtered(s.resources.all, func(r resource) bool { return r.Type == workloadType })
	for _, r := range s.resources.all {
		if s.full() {
			return
		}
		switch r.Type {
		case scaledObjectType:
			s.readScaledApp(s.resources.readScaledObject(r, workloads), o)
		case containerAppType:
			s.readScaledApp(readContainerApp(r), o)
		case scaledJobType, containerJobType:
			s.noteJob(r)
		}
	}
}

func (s *system) readScaledApp(a scaledApp, o Options) {
	name := validName(a.name.String(), subscription)
	if a.unknown.value != nil {
		s.note(a.unknown.location(), name, "its scale rules may differ when deployed: %s", whyUnknown(a.unknown.value))
	}
	rules := filtered(a.rules, scaleRule.isForQueue)
	if len(rules) == 0 {
		return
	}
	s.markUsed(a.resource, name)
	scale := s.scaleOf(a, name)
	for _, e := range a.unmodelled {
		if isSet(e.value) {
			s.note(e.location(), name, "%s is not modelled, and is left out", e.name)
		}
	}
	if len(rules) < len(a.rules) {
		s.note(a.location(), name, "its rules that are not for a queue are left out, so it may have more replicas on Azure")
	}
	if len(rules) > 1 {
		s.note(a.location(), name, "each of its queues gets a consumer that scales alone; the real replicas are shared, "+
			"and their number is the highest that a queue calls for")
	}
	for _, rule := range rules {
		s.file = a.file
		if from := s.scaledEntity(a, rule, name, o); from != nil {
			own := slices.Insert(slices.Clone(scale), 2, s.targetOf(rule, name))
			s.workers = append(s.workers, worker{name, a.location(), from, own})
		}
	}
}

// scaleOf gives all of scale but the target.
//
// KEDA takes an app from 0 replicas to 1 and back, by pollingInterval and cooldownPeriod. Between 1 and the most, the
// Horizontal Pod Autoscaler decides, by its own period and stabilization window. A scenario has one of each.
func (s *system) scaleOf(a scaledApp, name string) settings {
	const byDefault = "The default."
	number := func(key string, e entry, usual int) (int, setting) {
		n, given := s.wholeNumber(name, e)
		if !given {
			return usual, setting{key: key, value: strconv.Itoa(usual), comment: byDefault}
		}
		return n, setting{key: key, value: strconv.Itoa(n), location: e.location()}
	}
	seconds := func(key string, e entry, usual time.Duration, what string) setting {
		n, found := number(key, e, int(usual.Seconds()))
		found.value, found.comment = units.FormatDuration(time.Duration(n)*time.Second), strings.TrimSpace(what+" "+found.comment)
		return found
	}
	fewest, lower := number("min", a.min, 0)
	most, upper := number("max", a.max, max(a.defaultMax, fewest))
	interval := seconds("interval", a.polling, defaultPolling, "pollingInterval.")
	if a.onKubernetes && fewest > 0 {
		if interval.file != "" {
			s.note(interval.location, name, "pollingInterval is left out: with 1 replica or more, Kubernetes decides every 15s")
		}
		interval = setting{key: "interval", value: units.FormatDuration(autoscalerPeriod),
			comment: "The default period of Kubernetes."}
	}
	toZero := seconds("cooldown", a.cooldown, defaultCooldown, "cooldownPeriod.")
	cooldown := seconds("cooldown", a.stabilization, defaultStabilization, "The stabilization window.")
	switch {
	case fewest == 0 && most == 1:
		cooldown = toZero
	case toZero.value != cooldown.value && (toZero.file != "" || fewest == 0):
		s.note(cmp.Or(toZero.location, a.location()), name,
			"cooldownPeriod (%s) is left out, as it is only for the step to 0 replicas; "+
				"cooldown is the stabilization window (%s), which is for all other steps", toZero.value, cooldown.value)
	}
	grace := seconds("grace", a.grace, 30*time.Second, "terminationGracePeriodSeconds.")
	if a.workload != nil {
		s.usedFiles[a.workload.file] = true
	} else if a.onKubernetes {
		grace.comment = "Assumed: the files do not have its Deployment."
	}
	return settings{lower, upper, interval, cooldown, grace}
}

func (s *system) targetOf(rule scaleRule, name string) setting {
	key, activation := "messageCount", "activationMessageCount"
	if rule.isForStorage() {
		key, activation = "queueLength", "activationQueueLength"
	} else if v := rule.metadata.Get("queueLength"); isSet(v) {
		s.noteOn(v, name, "queueLength is left out, as KEDA 2 reads messageCount for Service Bus")
	}
	if v := rule.metadata.Get(activation); isAbove(v, 0) {
		s.noteOn(v, name, "%s is not modelled: here one message starts the first instance", activation)
	}
	if v := rule.metadata.Get("queueLengthStrategy"); isWord(v, "visibleonly") {
		s.noteOn(v, name, "queueLengthStrategy is not modelled: here the length counts hidden messages too")
	}
	given := entry{key, rule.metadata.Get(key), s.file}
	if n, ok := s.wholeNumber(name, given); ok {
		return setting{key: "target", value: strconv.Itoa(n), comment: key + ".", location: given.location()}
	}
	return setting{key: "target", value: strconv.Itoa(defaultTarget), comment: key + ". The default."}
}

// scaledEntity finds the entity that a rule names, or adds it. It returns nil if the rule is left out.
func (s *system) scaledEntity(a scaledApp, rule scaleRule, name string, o Options) *entity {
	get := rule.metadata.Get
	rootKind, rootName, chosen := queue, get("queueName"), o.Namespace
	owners, ownerType, ownerName := &s.namespaces, &namespaceOwner, get("namespace")
	switch {
	case rule.isForStorage():
		rootKind, chosen = storageQueue, o.StorageAccount
		owners, ownerType, ownerName = &s.accounts, &accountOwner, get("accountName")
	case !isSet(rootName) && isSet(get("subscriptionName")):
		rootKind, rootName = topic, get("topicName")
	}
	at := cmp.Or(s.locate(rootName), a.location())
	if !isSet(rootName) || get("useRegex").True() {
		s.note(a.location(), name, "a scale rule is left out, as it does not name one queue or subscription")
		return nil
	}
	text := s.entityName(rootKind, rootName, at)
	host, _, _ := strings.Cut(strings.ToLower(clip(ownerName.String())), ".")
	candidates := filtered(*owners, func(o *owner) bool { return slices.Contains(o.aliases, host) })
	if len(candidates) == 0 {
		candidates = *owners
	}
	s.count(len(*owners))
	i := slices.IndexFunc(candidates, func(o *owner) bool { return s.entities.lookUp(o, nil, rootKind, text) != nil })
	switch {
	case chosen != "" && (i < 0 || s.resources.isLeftOut(ownerType, host)):
		s.note(at, name, "a scale rule is left out, as what it reads is not in the chosen %s", ownerType.noun)
		return nil
	case i < 0 && len(candidates) != 1:
		candidates = []*owner{{ownerType: ownerType, name: host, aliases: []string{host}, location: at,
			standIn: host == "" || whyUnknown(ownerName) != ""}}
		*owners = append(*owners, candidates[0])
	}
	in := candidates[max(i, 0)]
	e := s.entities.findOrAdd(in, nil, rootKind, text, at)
	if rootKind == topic {
		e = s.entities.findOrAdd(in, e, subscription, s.entityName(subscription, get("subscriptionName"), at), at)
	}
	return e
}
