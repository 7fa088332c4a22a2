package serve

import (
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// screen collects text for a terminal.
type screen struct {
	strings.Builder
	width int
}

// say wraps a paragraph. Its lines after the first are indented by the width of lead.
func (s *screen) say(lead, format string, args ...any) {
	for _, line := range text.Wrap(text.Safe(fmt.Sprintf(format, args...)), s.width-len(lead)) {
		s.line(lead + line)
		lead = text.Repeat(" ", len(lead))
	}
}

// line does not wrap, so that the text can be copied.
func (s *screen) line(line string) { s.WriteString(line + "\n") }

// Welcome says what is served and how to connect, in lines of this width. It holds no key that the user gave.
func (s *Server) Welcome(width int) string {
	out := &screen{width: width}
	out.say("", "QueueLab is serving Service Bus and Storage queues. "+
		"This is a lab: all state is in memory, and is lost when it stops.")
	s.describeServiceBus(out)
	s.describeStorage(out)
	s.describeRun(out)
	if !s.place.isLoopback() {
		out.line("")
		out.say("warning: ", "Other computers can reach these ports, and the connection strings use plain text, "+
			"which is not encrypted. For TLS, trust the file of --ca-file, "+
			"remove UseDevelopmentEmulator=true, and change http to https (.NET and Python then dial port 5671 for Service Bus). "+
			"The certificate is for %s; --tls-name adds a name.", brief(s.place.names, 3*width))
		if !s.offered.givenRule || !s.offered.givenAccount {
			out.say("note: ", "A key that is shown above is new at each start. To keep one, use --keys.")
		}
	}
	return out.String()
}

const (
	indent = "  "
	// givenKey stands for a key of the user's.
	givenKey = "<the key in your --keys file>"
)

func (s *Server) describeServiceBus(out *screen) {
	namespace := s.scenario.ServiceBus
	tier := text.Capital(namespace.Tier.String()) + " tier"
	if namespace.Tier == model.Premium {
		tier += ", " + text.Plural(namespace.MessagingUnits, "messaging unit")
	}
	if s.noThrottle {
		tier += ", no throttling"
	}
	out.line("")
	out.say("", "Service Bus (%s)", tier)
	if namespace.DisableLocalAuth {
		out.say(indent, "The namespace refuses keys (SB-RBAC-3). To use the string, add --set servicebus.disableLocalAuth=false.")
	}
	var topics []string
	for _, topic := range s.scenario.Topics {
		var names []string
		for _, subscription := range topic.Subscriptions {
			names = append(names, subscription.Name)
		}
		list := brief(names, out.width)
		if len(names) == 0 {
			list = "no subscriptions"
		}
		topics = append(topics, fmt.Sprintf("%s (%s)", topic.Name, list))
	}
	queues := s.queueNames(model.ServiceBus)
	listEntities(out, "Queues: ", queues)
	listEntities(out, "Topics: ", topics)
	if len(queues)+len(topics) == 0 {
		out.say(indent, "No queues yet. Create them with an admin client, or start with --queue NAME.")
	}
	_, admin, _ := s.Addresses()
	out.line(indent + "Admin API: the same port, and http://" + admin)
	// A string has its line to itself, with no indent, so that a triple click copies only the string.
	out.line(indent + "Connection string:")
	if s.offered.givenRule {
		out.line(s.serviceBusString(givenKey))
	} else {
		out.line(s.ServiceBusConnectionString())
	}
}

func (s *Server) describeStorage(out *screen) {
	out.line("")
	if s.noThrottle {
		out.line("Storage queues (no throttling)")
	} else {
		out.line("Storage queues")
	}
	if !s.scenario.Storage.AllowSharedKeyAccess {
		out.say(indent, "The account refuses keys. To use the string, add --set storage.allowSharedKeyAccess=true.")
	}
	queues := s.queueNames(model.Storage)
	listEntities(out, "Queues: ", queues)
	if len(queues) == 0 {
		out.say(indent, "No queues yet. A queue client can create its own.")
	}
	if s.place.listen.String() == DefaultHost && s.storage.number() == DefaultStoragePort {
		out.line(indent + "Connection string (most SDKs also take UseDevelopmentStorage=true):")
	} else {
		out.line(indent + "Connection string:")
	}
	if s.offered.givenAccount {
		out.line(s.storageString(givenKey))
	} else {
		out.line(s.StorageConnectionString())
	}
}

// describeRun says what happens beside the real clients, and what of the scenario does not.
func (s *Server) describeRun(out *screen) {
	out.line("")
	out.line("API for tests (QUEUELAB_URL): " + s.ControlURL())
	if names := clientNames(&s.scenario); len(names) > 0 {
		out.say("Simulated: ", "%s", brief(names, out.width))
	}
	if len(s.left.clients) > 0 {
		out.say("", "With --simulate it can play %s.", brief(s.left.clients, out.width))
	}
	if len(s.scenario.Faults) > 0 {
		out.say("Faults: ", "%s", brief(describeFaults(s.scenario.Faults), 2*out.width))
	}
	if len(s.left.faults) > 0 {
		out.say("", "Left out, since it is not of a client that runs: %s. Real clients are named %s.",
			brief(describeFaults(s.left.faults), out.width), model.RealClients)
	}
	if s.scenario.Until != model.Never {
		out.say("", "The run ends after %s (until).", text.Duration(s.scenario.Until))
	}
}

func describeFaults(faults []model.Fault) (described []string) {
	for _, f := range faults {
		when := " at " + text.Duration(f.At)
		switch {
		case f.Kind == model.LoseReplies:
			when = " (" + text.Percent(f.Chance) + ")"
		case f.Every != nil:
			when = " again and again"
		}
		described = append(described, fmt.Sprintf("%v of %s%s", f.Kind, f.Target, when))
	}
	return described
}

func (s *Server) queueNames(service model.Service) (names []string) {
	for _, q := range s.scenario.Queues {
		if q.Service == service {
			names = append(names, q.Name)
		}
	}
	return names
}

func listEntities(out *screen, label string, names []string) {
	if len(names) > 0 {
		out.say(indent+label, "%s", brief(names, 2*out.width))
	}
}

// brief lists as many items as fit in this many characters, at least one, and counts the rest.
func brief(items []string, room int) string {
	shown := slices.IndexFunc(items, func(item string) bool {
		room -= len(item) + len(", ")
		return room < 0
	})
	if shown < 0 || len(items) == 1 {
		return strings.Join(items, ", ")
	}
	shown = max(shown, 1)
	return fmt.Sprintf("%s and %s more", strings.Join(items[:shown], ", "), text.Count(len(items)-shown))
}
