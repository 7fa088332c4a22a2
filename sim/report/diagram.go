package report

import (
	"slices"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/chart"
	"example.com/queuelab/sim/report/internal/ordered"
	"example.com/queuelab/sim/report/internal/page"
	"example.com/queuelab/sim/study"
)

// diagrams draws each shape that the variants have. If variants of one shape describe a node differently, it gets a
// more general description.
func diagrams(vs variantList) (blocks []page.Block) {
	type shape struct {
		chart.Diagram
		variants []string
	}
	var shapes []*shape
	for _, v := range vs {
		d := diagramOf(v)
		i := slices.IndexFunc(shapes, func(s *shape) bool {
			sameName := func(a, b chart.Node) bool { return a.Name == b.Name }
			return slices.Equal(s.Edges, d.Edges) && slices.EqualFunc(s.Nodes, d.Nodes, sameName)
		})
		if i < 0 {
			shapes = append(shapes, &shape{d, []string{quoted(v.Scenario.Variant)}})
			continue
		}
		shapes[i].variants = append(shapes[i].variants, quoted(v.Scenario.Variant))
		for n, node := range d.Nodes {
			if merged := &shapes[i].Nodes[n]; merged.Detail != node.Detail && node.Entity {
				merged.Detail = "Service Bus or Storage"
			} else if merged.Detail != node.Detail {
				merged.Detail = "consumer"
			}
		}
	}
	for _, s := range shapes {
		title := "How messages flow"
		if len(shapes) > 1 {
			title += " with " + listFew(s.variants, "and")
		}
		blocks = append(blocks, page.Figure{Title: title, Chart: s.Diagram})
	}
	return blocks
}

// diagramBuilder builds a diagram by name. A producer, an entity and a consumer may share one.
type diagramBuilder struct {
	chart.Diagram
	entities, consumers map[string]int
	drawn               map[chart.Edge]bool
}

func (s *diagramBuilder) add(node chart.Node) int {
	s.Nodes = append(s.Nodes, node)
	return len(s.Nodes) - 1
}

// connect draws an arrow to an entity, or to a consumer that takes direct calls.
func (s *diagramBuilder) connect(from int, name string) {
	to, ok := s.entities[name]
	if !ok {
		to, ok = s.consumers[name]
	}
	if edge := (chart.Edge{From: from, To: to}); ok && !s.drawn[edge] {
		s.drawn[edge], s.Edges = true, append(s.Edges, edge)
	}
}

func diagramOf(v *study.Variant) chart.Diagram {
	scenario := v.Scenario
	s := diagramBuilder{entities: map[string]int{}, consumers: map[string]int{}, drawn: map[chart.Edge]bool{}}
	for i := range scenario.Producers {
		s.add(chart.Node{Name: scenario.Producers[i].Name, Detail: "producer"})
	}
	read, services := map[string]bool{}, map[string]model.Service{}
	for i := range scenario.Consumers {
		read[scenario.Consumers[i].From] = true
	}
	entities := scenario.Entities()
	for _, e := range entities {
		services[e.Name] = e.Service
		sideQueue := e.Kind != model.TopicEntity && !e.Kind.CountsInVariant()
		if e.Kind != model.DirectEntity && (!sideQueue || read[e.Name] || v.Estimate(e.Name, model.Enqueued).Value > 0) {
			s.entities[e.Name] = s.add(chart.Node{Name: e.Name, Detail: entityDetail(e), Entity: true})
		}
	}
	for i := range scenario.Consumers {
		c := &scenario.Consumers[i]
		detail := "consumer, " + text.Plural(c.Instances*c.Handlers(services[c.Source()]), "handler")
		if c.Scale != nil {
			detail = "consumer, " + text.Count(c.Scale.Min) + " to " + text.Plural(c.Scale.Max, "instance")
		}
		s.consumers[c.Name] = s.add(chart.Node{Name: c.Name, Detail: detail})
	}

	for i := range scenario.Producers {
		s.connect(i, scenario.Producers[i].To)
	}
	settings, replyTargets := receiveSettings(scenario), replyAddresses(scenario)
	for _, e := range entities {
		if parent, ok := s.entities[e.Parent]; ok {
			s.connect(parent, e.Name)
		}
		if receiving := settings[e.Name]; receiving != nil {
			s.connect(s.entities[e.Name], receiving.ForwardTo)
			s.connect(s.entities[e.Name], receiving.ForwardDeadLetteredMessagesTo)
		}
	}
	for i := range scenario.Consumers {
		c := &scenario.Consumers[i]
		if from, ok := s.entities[c.From]; ok {
			s.Edges = append(s.Edges, chart.Edge{From: from, To: s.consumers[c.Name]})
		}
		for _, target := range sendTargets(c, replyTargets) {
			s.connect(s.consumers[c.Name], target)
		}
	}
	return s.Diagram
}

func entityDetail(e model.Entity) string {
	switch e.Kind {
	case model.TopicEntity:
		return "topic"
	case model.SubscriptionEntity:
		return "subscription"
	case model.DeadLetterEntity, model.TransferDeadLetterEntity:
		return "dead-letter queue"
	case model.PoisonEntity:
		return "poison queue"
	}
	return e.Service.Title() + " queue"
}

// sendTargets lists where a consumer's handler sends.
func sendTargets(c *model.Consumer, replyTargets []string) (names []string) {
	for _, handled := range c.Handle {
		for _, send := range handled.Send {
			if send.Reply {
				names = append(names, replyTargets...)
			} else {
				names = append(names, send.To)
			}
		}
	}
	return names
}

// replyAddresses lists where a reply can go, which is wherever a producer asks for one.
func replyAddresses(s *model.Scenario) []string {
	var names ordered.Set[string]
	for i := range s.Producers {
		replyTo := s.Producers[i].Message.System[filter.ReplyTo]
		for _, option := range append([]model.Value{replyTo}, replyTo.Options...) {
			if option.Kind == model.Literal {
				names.Add(option.Literal.Text())
			}
		}
	}
	return names.Items()
}
