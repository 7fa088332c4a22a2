package sandbox

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/text"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/model"
)

// resources is the namespace and the account, which cannot change once they are made.
type resources struct {
	namespace model.Namespace
	account   model.Account
}

// world is the services, and what the programs that call them remember.
type world struct {
	*sim.Services
	*resources
	events int

	entities  []*model.EntityDefinition      // see list
	given     map[model.EntityID][]setting   // what each entity was created and updated with
	clients   []*client                      // in order of id
	messages  []*message                     // by number, less 1
	waiting   []*waitingReceive              // oldest first
	receipts  map[string]*delivery           // by name, such as r1
	withState map[string]bool                // the sessions that were given state
	shown     map[declaration]string         // the code that last made each variable
	downTill  [model.NoService]time.Duration // the end of each service's last outage
}

type declaration struct{ client, variable string }

func newWorld(r *resources) *world {
	return &world{
		Services: sim.NewServices(r.namespace, r.account), resources: r,
		given: map[model.EntityID][]setting{}, receipts: map[string]*delivery{},
		withState: map[string]bool{}, shown: map[declaration]string{},
	}
}

// list returns the queues, topics and subscriptions, each subscription after its topic.
func (w *world) list() []*model.EntityDefinition { return w.entities }

// relist follows a change to the entities. The service's own list has all that were ever deleted to skip.
func (w *world) relist(created string) {
	var now []*model.EntityDefinition
	for _, old := range w.entities {
		if e := w.Entity(old.Name); e != nil && e.ID == old.ID {
			now = append(now, e)
		}
	}
	if e := w.Entity(created); e != nil && !slices.Contains(now, e) {
		at := len(now)
		for i, other := range now {
			if e.Parent != "" && (other.Name == e.Parent || other.Parent == e.Parent) {
				at = i + 1
			}
		}
		now = slices.Insert(now, at, e)
	}
	w.entities = now
}

func (w *world) names(fits func(*model.EntityDefinition) bool) (names []string) {
	for _, e := range w.list() {
		if fits == nil || fits(e) {
			names = append(names, e.Name)
		}
	}
	return names
}

// isPartitioned also holds for the subscriptions and dead-letter queues of a partitioned entity.
func (w *world) isPartitioned(name string) bool {
	e := w.Entity(name)
	return e != nil && (e.Partitioned || e.Parent != "" && w.isPartitioned(e.Parent))
}

func (w *world) subscriptionsOf(topic string) []string {
	return w.names(func(e *model.EntityDefinition) bool { return e.Parent == topic })
}

var (
	deadLetterEnding = regexp.MustCompile(`(?i)/(\$transfer/)?\$?(dlq|dead-?letters?(-?queue)?)$`)
	subscriptionsIn  = regexp.MustCompile(`(?i)/subscriptions/`)
)

// lookUp finds an entity by any of its spellings, or returns nil.
func (w *world) lookUp(name string) *model.EntityDefinition {
	if e := w.Entity(name); e != nil {
		return e
	}
	if ending := deadLetterEnding.FindStringSubmatch(name); ending != nil {
		owner := w.lookUp(strings.TrimSuffix(name, ending[0]))
		if owner == nil || owner.Service != model.ServiceBus || owner.Kind == model.TopicEntity || owner.Kind.IsDeadLetterQueue() {
			return nil
		}
		if ending[1] == "" {
			return w.Entity(owner.Name + model.DeadLetterSuffix)
		}
		// The service makes this one when it is first used.
		return cmp.Or(w.Entity(owner.Name+model.TransferDeadLetterSuffix), &model.EntityDefinition{
			Entity: model.Entity{Name: owner.Name + model.TransferDeadLetterSuffix, Kind: model.TransferDeadLetterEntity, Parent: owner.Name},
		})
	}
	return w.Entity(subscriptionsIn.ReplaceAllString(name, "/"))
}

// find is lookUp with the error that Azure gives, and the nearest name.
func (w *world) find(name string) (*model.EntityDefinition, error) {
	if e := w.lookUp(name); e != nil {
		return e, nil
	}
	if owner := w.lookUp(deadLetterEnding.ReplaceAllString(name, "")); owner != nil {
		return nil, cannot("%s is a %s, which has no dead-letter queue.", owner.Name, kindName(owner.Entity))
	}
	cause, fix := model.MessagingEntityNotFound, "Create it first."
	closest := suggest.Closest(name, w.names(nil))
	for _, e := range w.list() {
		if e.Parent != "" && strings.EqualFold(e.Name, e.Parent+"/"+name) {
			closest = e.Name
		}
	}
	onServiceBus := w.names(func(e *model.EntityDefinition) bool { return e.Service == model.ServiceBus })
	if len(w.list()) > 0 && len(onServiceBus) == 0 || closest != "" && !slices.Contains(onServiceBus, closest) {
		cause = model.QueueNotFound
	}
	if closest != "" {
		fix = "Did you mean " + closest + "?"
	}
	return nil, cannot("%s: %s does not exist. %s", cause, text.Truncate(name, 60), fix)
}

// target reads the entity that a command names first.
func (st *step) target(most int) (*model.EntityDefinition, error) {
	st.skipWord(0, "from", "to", "in", "at", "queue", "topic", "subscription", "storage-queue")
	if err := st.wantArgs(1, most); err != nil {
		return nil, err
	}
	return st.find(st.args[0].text)
}
