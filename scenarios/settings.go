package scenarios

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"example.com/queuelab/sim/filter"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// This file reads one part of a scenario without the rest, for the sandbox. Each function takes a map of keys, and its
// error is the first fault. What a service checks when it is asked to create an entity is left to the service.

// Key is one of the keys of a part of a scenario.
type Key struct {
	Name    string
	Aliases []string
	Values  []string // all that it takes, or else some examples
	Whole   bool     // it takes a whole number
	Default string   // "": none, or it depends on other keys
}

// Part is a kind of map in a scenario.
type Part uint8

// The parts that can be read alone.
const (
	QueuePart Part = iota
	TopicPart
	SubscriptionPart
	RulePart
	MessagePart
	GrantPart
	NamespacePart
	AccountPart
)

type messageSpec struct {
	yf.Given
	model.Template
}

type partTypes struct {
	entities  [RulePart]yf.Type[entitySpec]
	rule      yf.Type[ruleSpec]
	message   yf.Type[messageSpec]
	grant     yf.Type[grantSpec]
	namespace yf.Type[namespaceSpec]
	account   yf.Type[accountSpec]
}

var parts = sync.OnceValue(func() *partTypes {
	fields := yf.Within(func(s *messageSpec) *model.Template { return &s.Template }, templateFields(false)...)
	return &partTypes{
		entities: [...]yf.Type[entitySpec]{queueType(), topicType(), subscriptionType()},
		rule:     ruleType(), message: yf.Table[messageSpec]{What: "a message", Fields: fields}.Type(),
		grant: grantType(), namespace: namespaceType(), account: accountType(),
	}
})

var partKeys = sync.OnceValue(func() [][]Key {
	p := parts()
	return [][]Key{
		keysOf(p.entities[QueuePart]), keysOf(p.entities[TopicPart]), keysOf(p.entities[SubscriptionPart]), keysOf(p.rule),
		keysOf(p.message), keysOf(p.grant), keysOf(p.namespace), keysOf(p.account),
	}
})

// Keys lists the part's keys, in order of name. They are not to be changed.
func (p Part) Keys() []Key { return partKeys()[p] }

// keysOf finds a table's keys in its schema, and lets the table say which spelling is a key's own.
func keysOf[S any, P interface {
	*S
	Keys() []string
}](t yf.Type[S]) (keys []Key) {
	properties := t.Schema.Properties
	for _, choice := range t.Schema.AnyOf {
		properties = choice.Properties
	}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		var d yf.Decoder
		spec, schema := t.Decode(&d, new(yf.Node{}).With(name, yf.NewText(""))), properties[name]
		if P(&spec).Keys()[0] != name {
			continue
		}
		key := Key{Name: name, Values: valuesOf(schema), Whole: slices.Equal(schema.Type, []string{"integer"})}
		if schema.Default != nil {
			key.Default = schema.Default.Text
		}
		for _, alias := range slices.Sorted(maps.Keys(properties)) {
			if properties[alias] == schema && alias != name {
				key.Aliases = append(key.Aliases, alias)
			}
		}
		keys = append(keys, key)
	}
	return keys
}

func valuesOf(s *yf.Schema) []string {
	switch {
	case len(s.AnyOf) > 0:
		return valuesOf(s.AnyOf[0])
	case slices.Equal(s.Type, []string{"boolean"}):
		return []string{"true", "false"}
	}
	return slices.Concat(s.Enum, s.Examples)
}

func (r *resolver) firstError() error {
	if all := r.Diagnostics(); len(all) > 0 {
		return errors.New(all[0].Message)
	}
	return nil
}

func readEntity(part Part, namespace model.Namespace, keys *yf.Node) (*entityResolver, *entitySpec) {
	r := &entityResolver{resolver: &resolver{out: &model.Scenario{ServiceBus: namespace}}}
	return r, new(parts().entities[part].Decode(&r.Decoder, keys))
}

// ReadQueue reads a Service Bus queue.
func ReadQueue(namespace model.Namespace, name string, keys *yf.Node) (model.Queue, error) {
	r, spec := readEntity(QueuePart, namespace, keys)
	return model.Queue{
		Name: name, CommonSettings: r.common(spec), SendSettings: r.sending(spec), ReceiveSettings: spec.ReceiveSettings,
	}, r.firstError()
}

// ReadTopic reads a topic, without subscriptions.
func ReadTopic(namespace model.Namespace, name string, keys *yf.Node) (model.Topic, error) {
	r, spec := readEntity(TopicPart, namespace, keys)
	return model.Topic{Name: name, CommonSettings: r.common(spec), SendSettings: r.sending(spec)}, r.firstError()
}

// ReadSubscription reads a subscription, and gives it the default rule.
func ReadSubscription(namespace model.Namespace, name string, keys *yf.Node) (model.Subscription, error) {
	r, spec := readEntity(SubscriptionPart, namespace, keys)
	return model.Subscription{
		Name: name, CommonSettings: r.common(spec), ReceiveSettings: spec.ReceiveSettings, Rules: []model.Rule{model.DefaultRule()},
		DeadLetteringOnFilterEvaluationExceptions: spec.deadLetterRuleErrors,
	}, r.firstError()
}

// ReadRule reads a rule.
func ReadRule(name string, keys *yf.Node) (model.Rule, error) {
	r := &entityResolver{resolver: &resolver{out: &model.Scenario{}}}
	rule := r.rule(&yf.Entry[ruleSpec]{Name: name, Value: parts().rule.Decode(&r.Decoder, keys)})
	return rule, r.firstError()
}

// ReadMessage reads what a sender puts in a message for a service.
func ReadMessage(service model.Service, keys *yf.Node) (model.Template, error) {
	r := &resolver{}
	spec := parts().message.Decode(&r.Decoder, keys)
	r.checkTemplate(&spec.Given, &spec.Template, service)
	return spec.Template, r.firstError()
}

// SystemKey is the key of one of a message's system properties, or "" if a sender cannot set it.
func SystemKey(field filter.Field) string {
	for _, key := range systemKeys {
		if key.field == field {
			return key.name
		}
	}
	return ""
}

// ReadGrant reads a signature or a role. Whether its scope exists is not checked.
func ReadGrant(keys *yf.Node) (model.Grant, error) {
	r := &resolver{}
	spec := parts().grant.Decode(&r.Decoder, keys)
	scope := strings.TrimSpace(spec.Scope)
	spec.Scope = ""
	grant := r.grant(&spec)
	grant.Scope = scope
	return grant, r.firstError()
}

// ReadNamespace reads the keys under servicebus.
func ReadNamespace(keys *yf.Node) (model.Namespace, error) {
	r := &resolver{}
	r.spec.namespace = parts().namespace.Decode(&r.Decoder, keys)
	return r.namespace(), r.firstError()
}

// ReadAccount reads the keys under storage.
func ReadAccount(keys *yf.Node) (model.Account, error) {
	r := &resolver{}
	spec := parts().account.Decode(&r.Decoder, keys)
	return spec.Account, r.firstError()
}
