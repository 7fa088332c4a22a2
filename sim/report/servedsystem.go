package report

import (
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/chart"
	"example.com/queuelab/sim/report/internal/ordered"
	"example.com/queuelab/sim/report/internal/page"
)

const (
	maxDrawn = 40  // entities, in a served run's diagram and its list of settings
	maxMarks = 100 // skips and lost replies, in its charts
)

// servedSystem is what a served run's events say of its entities, clients and faults.
type servedSystem struct {
	*topology.Topology
	used    []*entityUse // in the order of their first use
	useOf   map[*topology.Entity]*entityUse
	faults  ordered.Set[model.Fault] // one of each kind that has struck, with no times
	skipped time.Duration
	marks   []chart.Mark // those that a result lacks

	reported, completed bool // by a real client
}

type entityUse struct {
	*topology.Entity
	senders, receivers ordered.Set[string]
}

func newServedSystem() *servedSystem {
	return &servedSystem{Topology: topology.New(), useOf: map[*topology.Entity]*entityUse{}}
}

func (s *servedSystem) observe(e *model.Event) {
	s.Observe(e)
	switch e.Kind {
	case model.EventOffer:
		s.use(e).senders.Add(e.Producer + e.Consumer)
	case model.EventDeliver:
		s.use(e).receivers.Add(e.Consumer)
	case model.EventEnqueue, model.EventForward:
		s.use(e)
	case model.EventComplete:
		s.completed = s.completed || s.IsExternal(e.Consumer)
	case model.EventWorkDone:
		s.reported = true
	case model.EventSkip:
		s.skipped += e.Span
		s.mark(chart.Mark{From: e.At.Seconds(), To: (e.At + e.Span).Seconds(), Label: "skipped time"})
	case model.EventReplyLost:
		s.mark(chart.Mark{From: e.At.Seconds(), To: e.At.Seconds(), Label: faultLabels[model.LoseReplies] + model.RealClients})
	case model.EventCrash:
		s.faults.Add(model.Fault{Kind: model.Crash, Silent: e.Cause == model.SilentCrash})
	case model.EventDisconnect:
		s.faults.Add(model.Fault{Kind: model.Disconnect})
	}
}

func (s *servedSystem) mark(m chart.Mark) {
	if len(s.marks) < maxMarks && !slices.Contains(s.marks, m) {
		s.marks = append(s.marks, m)
	}
}

// onWallClock takes a chart over time.
func (s *servedSystem) onWallClock(figure page.Figure) page.Figure {
	timeline := figure.Chart.(chart.Timeline)
	timeline.Clock = "Time since the start"
	timeline.Tracks[0].Marks = append(timeline.Tracks[0].Marks, s.marks...)
	figure.Chart = timeline
	return figure
}

func (s *servedSystem) use(e *model.Event) *entityUse {
	entity := s.EntityOf(e)
	if entity.ID == 0 { // A send to an entity that does not exist.
		return &entityUse{}
	}
	if s.useOf[entity] == nil {
		s.useOf[entity] = &entityUse{Entity: entity}
		s.used = append(s.used, s.useOf[entity])
	}
	return s.useOf[entity]
}

func (s *servedSystem) simulated() (names []string) {
	for _, p := range s.Producers {
		names = append(names, p.Name)
	}
	for _, c := range s.Consumers {
		names = append(names, c.Name)
	}
	return ordered.Distinct(names)
}

// successes and success say what stands for a successful run of a handler.
func (s *servedSystem) successes() string {
	switch {
	case s.reported:
		return "Messages whose work was done"
	case s.completed || len(s.Consumers) == 0:
		return "Messages that were completed"
	}
	return simulatedSuccesses
}

func (s *servedSystem) success() string {
	switch {
	case s.reported:
		return "the first time that its work is done"
	case s.completed || len(s.Consumers) == 0:
		return "its completion"
	}
	return simulatedSuccess
}

func (s *servedSystem) workNote() string {
	switch {
	case s.reported:
		return "Where the program reports its work, each report counts as a run, and a message that it removed and never " +
			"reported counts as lost. "
	case s.completed:
		return "The program reported no work to QUEUELAB_URL/done, so a completed message counts as done. " +
			"Work that was lost or done twice does not show. "
	}
	return ""
}

func (s *servedSystem) section() (blocks []page.Block) {
	if len(s.used) > 0 {
		figure := page.Figure{Title: "How messages flowed", Chart: s.diagram()}
		if len(s.used) > maxDrawn {
			figure.Caption = "These are the first " + text.Count(maxDrawn) + " of the " + text.Count(len(s.used)) + " entities in use."
		}
		blocks = append(blocks, figure)
	}
	if table := s.settings(); len(table.Rows) > 0 {
		blocks = append(blocks, table)
	}
	if blocks == nil {
		return nil
	}
	return append([]page.Block{page.Heading("The system")}, blocks...)
}

func (s *servedSystem) diagram() chart.Diagram {
	var d chart.Diagram
	used, nodeOf := s.used[:min(len(s.used), maxDrawn)], map[*topology.Entity]int{}
	for i, use := range used {
		nodeOf[use.Entity] = i
		d.Nodes = append(d.Nodes, chart.Node{Name: use.Name, Detail: entityDetail(use.Entity.Entity), Entity: true})
	}
	var clients ordered.Set[chart.Node]
	client := func(name, role string) int {
		node := chart.Node{Name: name, Detail: "real " + role}
		if !s.IsExternal(name) {
			node.Detail = "simulated"
		}
		return len(used) + clients.Add(node)
	}
	connect := func(from, to *topology.Entity) {
		i, hasFrom := nodeOf[from]
		if j, hasTo := nodeOf[to]; hasFrom && hasTo {
			d.Edges = append(d.Edges, chart.Edge{From: i, To: j})
		}
	}
	for i, use := range used {
		connect(use.Owner, use.Entity)
		connect(use.Entity, s.Entity(use.ForwardTo))
		connect(use.Entity, s.Entity(use.ForwardDeadLetteredMessagesTo))
		for _, name := range use.senders.Items() {
			d.Edges = append(d.Edges, chart.Edge{From: client(name, "sender"), To: i})
		}
		for _, name := range use.receivers.Items() {
			d.Edges = append(d.Edges, chart.Edge{From: i, To: client(name, "receiver")})
		}
	}
	d.Nodes, d.Edges = append(d.Nodes, clients.Items()...), ordered.Distinct(d.Edges)
	return d
}

// settings lists the entities that were used, and then the others that exist at the end.
func (s *servedSystem) settings() page.Table {
	var entities []*topology.Entity
	for _, use := range s.used {
		entities = append(entities, use.Entity)
	}
	for _, entity := range s.Entities {
		if s.useOf[entity] == nil {
			entities = append(entities, entity)
		}
	}
	entities = slices.DeleteFunc(entities, (*topology.Entity).IsSideQueue)
	table := page.Table{Head: textCells("Entity", "Kind", "Its last settings"), Words: true}
	for _, e := range entities[:min(len(entities), maxDrawn)] {
		kind := entityDetail(e.Entity)
		if e.Deleted {
			kind += ", deleted"
		}
		table.Rows = append(table.Rows, page.Row{Cells: textCells(e.Name, kind, describeEntity(e))})
	}
	if more := len(entities) - maxDrawn; more > 0 {
		table.Rows = append(table.Rows, page.Row{Group: "and " + text.Count(more) + " more"})
	}
	return table
}

func describeEntity(e *topology.Entity) string {
	var settings assumptionList
	settings.addIf(e.LockDuration > 0, "lockDuration: "+topology.Span(e.LockDuration))
	settings.addIf(e.MaxDeliveryCount > 0, "maxDeliveryCount: "+text.Count(e.MaxDeliveryCount))
	if life := e.DefaultMessageTimeToLive; life > 0 && life != model.Never {
		settings.addIf(true, "defaultMessageTimeToLive: "+topology.Span(life))
	}
	settings.addIf(e.DeadLetteringOnMessageExpiration, "deadLetteringOnMessageExpiration")
	settings.addIf(e.RequiresSession, "requiresSession")
	settings.addIf(e.Partitioned, "partitioned")
	settings.addIf(e.AutoDeleteOnIdle != 0, "autoDeleteOnIdle: "+topology.Span(e.AutoDeleteOnIdle))
	settings.addIf(e.RequiresDuplicateDetection, "requiresDuplicateDetection")
	settings.addIf(e.ForwardTo != "", "forwardTo: "+e.ForwardTo)
	settings.addIf(e.Kind == model.SubscriptionEntity, text.Plural(len(e.Rules), "rule"))
	return strings.Join(settings, ", ")
}

// assumptions leaves out those on latency, and on clients' faults that never struck.
func (s *servedSystem) assumptions() page.List {
	scenario := &model.Scenario{ServiceBus: s.ServiceBus, Storage: s.Storage, Faults: s.faults.Items()}
	for _, use := range s.used {
		scenario.Queues = append(scenario.Queues, model.Queue{Name: use.Name, Service: use.Service, ReceiveSettings: use.ReceiveSettings})
	}
	return plainList(slices.Concat([]string{"A real client's calls take only the time that this computer needs: no latency is added."},
		serviceBusAssumptions(scenario), storageAssumptions(scenario), faultAssumptions(scenario)))
}
