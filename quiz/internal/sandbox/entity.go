package sandbox

import (
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// admin manages as the command's client. With none named, it is free of charge, so that setting up is never throttled.
func (st *step) admin(service model.Service) sim.Admin {
	if st.has("as") || st.IsDown(service) {
		return st.actor().Admin()
	}
	return st.Admin
}

// takeFlags turns a last word such as requiresSession into requiresSession=true.
func (st *step) takeFlags(keys []key) {
	for n := len(st.args); n > 1; n-- {
		k, found := findKey(keys, st.args[n-1].text)
		if !found || !takesBool(k) || st.has(k.Name) {
			return
		}
		st.args, st.settings = st.args[:n-1], append(st.settings, setting{key: k.Name, word: word{text: "true"}})
	}
}

func (st *step) checkNewName(e model.Entity) error {
	other := st.Entity(e.Name)
	switch {
	case other != nil && other.Service != e.Service:
		return cannot("There is a %s named %s already. Azure allows one name in both services, but the sandbox does not. Choose another name.",
			kindName(other.Entity), other.Name)
	case other == nil && len(st.list()) >= maxEntities:
		return cannot("The sandbox holds %d queues, topics and subscriptions at most.", maxEntities)
	}
	return nil
}

// define reads an entity's settings, and returns the calls that create it and update it.
func (st *step) define(e model.Entity, settings []setting, rules []model.Rule) (create, update func(sim.Admin) error, err error) {
	created := func(_ model.EntityID, err error) error { return err }
	switch {
	case e.Service == model.Storage:
		return func(a sim.Admin) error {
			return created(a.CreateQueue(model.Queue{Name: e.Name, Service: model.Storage}))
		}, nil, nil
	case e.Kind == model.QueueEntity:
		q, err := readPart(settings, func(n *yf.Node) (model.Queue, error) { return scenarios.ReadQueue(st.namespace, e.Name, n) })
		return func(a sim.Admin) error { return created(a.CreateQueue(q)) }, func(a sim.Admin) error { return a.UpdateQueue(q) }, err
	case e.Kind == model.TopicEntity:
		t, err := readPart(settings, func(n *yf.Node) (model.Topic, error) { return scenarios.ReadTopic(st.namespace, e.Name, n) })
		return func(a sim.Admin) error { return created(a.CreateTopic(t)) }, func(a sim.Admin) error { return a.UpdateTopic(t) }, err
	}
	s, err := readPart(settings, func(n *yf.Node) (model.Subscription, error) {
		return scenarios.ReadSubscription(st.namespace, e.Name[len(e.Parent)+1:], n)
	})
	if rules != nil {
		s.Rules = rules
	}
	return func(a sim.Admin) error { return created(a.CreateSubscription(e.Parent, s)) },
		func(a sim.Admin) error { return a.UpdateSubscription(e.Parent, s) }, err
}

func creating(kind model.EntityKind, service model.Service) func(*step) error {
	return func(st *step) error {
		st.takeFlags(st.verb.keys)
		if err := st.wantArgs(1, 1); err != nil {
			return err
		}
		return st.create(model.Entity{Name: st.args[0].text, Kind: kind, Service: service}, nil)
	}
}

func (st *step) createSubscription() error {
	st.takeFlags(st.verb.keys)
	st.skipWord(1, "on", "in", "to", "of")
	if err := st.wantArgs(1, 2); err != nil {
		return err
	}
	path := subscriptionsIn.ReplaceAllString(st.args[0].text, "/")
	if len(st.args) == 2 {
		if st.Entity(path) == nil && st.Entity(st.args[1].text) != nil {
			slices.Reverse(st.args)
		}
		path = st.args[0].text + "/" + st.args[1].text
	}
	slash := strings.LastIndex(path, "/")
	if slash <= 0 {
		return st.usage()
	}
	topic, err := st.find(path[:slash])
	if err != nil {
		return err
	}
	if topic.Kind != model.TopicEntity {
		return cannot("%s is a %s. Only a topic has subscriptions.", topic.Name, kindName(topic.Entity))
	}
	var first *rule
	if len(st.among(ruleKeys()))+len(st.properties()) > 0 {
		if first, err = st.readRule(path[slash+1:]); err != nil {
			return err
		}
	}
	return st.create(model.Entity{Name: topic.Name + path[slash:], Kind: model.SubscriptionEntity, Parent: topic.Name}, first)
}

func (st *step) create(e model.Entity, first *rule) error {
	if err := st.checkNewName(e); err != nil {
		return err
	}
	settings := st.among(entityKeys()[e.Kind])
	var rules []model.Rule
	var written *sdk.Rule
	if first != nil {
		rules, written = []model.Rule{first.Rule}, &first.written
	}
	create, _, err := st.define(e, settings, rules)
	if err != nil {
		return err
	}
	existed := st.Entity(e.Name) != nil
	if err := create(st.admin(e.Service)); err != nil {
		st.refused(err, call{op: managing(e.Service, model.OpCreateQueue), entity: &model.EntityDefinition{Entity: e}})
		return nil
	}
	st.relist(e.Name)
	st.given[st.Entity(e.Name).ID] = settings
	switch {
	case existed:
		st.say("The %s %s exists already, so nothing changes.", kindName(e), e.Name)
	case first != nil:
		st.say("The subscription %s is created, with one rule: %s", e.Name, describeRule(first.Rule))
	default:
		st.say("The %s %s is created.", kindName(e), e.Name)
	}
	st.show(sdk.Create(e, typed(e.Kind, settings), written))
	if e.Service == model.Storage {
		st.noteDeclared(st.actorName(), "queue", sdk.Queue(e.Name, false))
	}
	return nil
}

func managing(service model.Service, onStorage model.Operation) model.Operation {
	if service == model.Storage {
		return onStorage
	}
	return model.OpManageEntity
}

// typed gives the values of settings that the loader has accepted.
func typed(kind model.EntityKind, settings []setting) (all []sdk.Setting) {
	for _, s := range settings {
		k, _ := findKey(entityKeys()[kind], s.key)
		value := filter.String(s.text)
		switch n, err := units.ParseInteger(s.text); {
		case takesBool(k):
			value = filter.Bool(yf.Bool().Decode(&yf.Decoder{}, yf.NewText(s.text)))
		case takesTime(k):
			d, _ := units.ParseDuration(s.text)
			value = filter.Duration(d)
		case k.Whole && err == nil:
			value = filter.Int(n)
		case len(k.Values) > 0:
			value = filter.String(suggest.Closest(s.text, k.Values))
		case s.text == "":
			value = filter.Value{}
		}
		all = append(all, sdk.Setting{Key: s.key, Value: value})
	}
	return all
}

// updateKeys lists the keys of what an update names.
func updateKeys(w *world, args []word) []key {
	for _, arg := range args[:min(len(args), 2)] {
		if w.namesMessage(arg) {
			return slices.Concat([]key{visibilityKey, receiptKey}, heldKeys)
		}
		if e := w.lookUp(arg.text); e != nil && e.Service == model.ServiceBus && !e.Kind.IsDeadLetterQueue() {
			return append(slices.Clone(entityKeys()[e.Kind]), asKey)
		}
	}
	// The name has the fault, so no key should be blamed.
	return slices.Concat(entityKeys()[model.QueueEntity], namespaceKeys(), []key{visibilityKey, receiptKey}, heldKeys)
}

func (st *step) update() error {
	st.skipWord(0, "message")
	if len(st.args) > 0 && st.namesMessage(st.args[0]) {
		return st.updateMessage()
	}
	if len(st.args) > 0 && st.args[0].is("namespace") && st.Entity("namespace") == nil {
		return cannot("The sandbox cannot change a namespace. Start again with another: create namespace tier=premium")
	}
	st.takeFlags(updateKeys(st.world, st.args))
	e, err := st.target(1)
	if err != nil {
		return err
	}
	if e.Service == model.Storage || e.Kind.IsDeadLetterQueue() {
		return cannot("A %s has no settings to update.", kindName(e.Entity))
	}
	changes := st.among(entityKeys()[e.Kind])
	if len(changes) == 0 {
		return st.usage()
	}
	settings := keep(st.given[e.ID], func(old setting) bool { return !st.has(old.key) })
	settings = append(settings, changes...)
	_, update, err := st.define(e.Entity, settings, nil)
	if err != nil {
		return err
	}
	if err := update(st.admin(e.Service)); err != nil {
		st.refused(err, call{op: model.OpManageEntity, entity: e})
		return nil
	}
	st.relist("")
	st.given[e.ID] = settings
	st.say("The %s %s is updated.", kindName(e.Entity), e.Name)
	st.show(sdk.Update(e.Entity, typed(e.Kind, changes)))
	return nil
}

func (st *step) delete() error {
	st.skipWord(0, "message")
	if len(st.args) > 0 && st.namesMessage(st.args[0]) {
		return st.settle(model.OpDeleteMessage)
	}
	e, err := st.target(1)
	if err != nil {
		return err
	}
	subscriptions := st.subscriptionsOf(e.Name)
	if err := st.admin(e.Service).Delete(e.Service, e.Name); err != nil {
		st.refused(err, call{op: managing(e.Service, model.OpDeleteQueue), entity: e})
		return nil
	}
	st.relist("")
	delete(st.given, e.ID)
	if len(subscriptions) > 0 {
		st.say("The topic %s is deleted, with %s.", e.Name, text.Plural(len(subscriptions), "subscription"))
	} else {
		st.say("The %s %s is deleted.", kindName(e.Entity), e.Name)
	}
	if e.Service == model.Storage {
		st.declare(st.actor(), "queue", sdk.Queue(e.Name, false))
	}
	st.show(sdk.Delete(e.Entity))
	return nil
}
