package serve

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/model"
)

// leftOut is the part of a scenario that does not act beside real clients.
type leftOut struct {
	clients []string
	faults  []model.Fault
}

// played returns the part that does.
func played(whole *model.Scenario, simulate []string) (s model.Scenario, left leftOut, err error) {
	names := clientNames(whole)
	for _, name := range simulate {
		switch problem := fmt.Sprintf("--simulate: the scenario has no producer or consumer named %q", name); {
		case len(names) == 0:
			return s, left, &ConfigError{problem, "give a scenario that has one"}
		case !containsFold(names, name):
			return s, left, &ConfigError{problem, suggest.Fix(name, names)}
		case strings.EqualFold(name, model.RealClients):
			return s, left, &ConfigError{"--simulate: " + model.RealClients + " is the name of the real clients", "rename the scenario's own"}
		}
	}
	s = *whole
	s.Producers = slices.DeleteFunc(slices.Clone(s.Producers), func(p model.Producer) bool { return !containsFold(simulate, p.Name) })
	s.Consumers = slices.DeleteFunc(slices.Clone(s.Consumers), func(c model.Consumer) bool { return !containsFold(simulate, c.Name) })
	if err := checkDestinations(&s); err != nil {
		return s, left, err
	}
	s.Faults = nil
	for _, f := range whole.Faults {
		if whole.TargetsRealClients(f) || hasTarget(&s, f) {
			s.Faults = append(s.Faults, f)
		} else {
			left.faults = append(left.faults, f)
		}
	}
	// A scenario that gives only its entities does not say how long real programs may take.
	if s.Until == 0 || len(simulate) == 0 && !slices.ContainsFunc(s.Faults, s.TargetsRealClients) {
		s.Until = model.Never
	}
	left.clients = slices.DeleteFunc(names, func(name string) bool { return containsFold(simulate, name) })
	return s, left, nil
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(each string) bool { return strings.EqualFold(each, name) })
}

func clientNames(s *model.Scenario) (names []string) {
	for _, p := range s.Producers {
		names = append(names, p.Name)
	}
	for _, c := range s.Consumers {
		names = append(names, c.Name)
	}
	return names
}

// checkDestinations finds a client that needs an entity which only another client brings: a direct server, or a poison queue.
func checkDestinations(s *model.Scenario) error {
	entities := s.Entities()
	check := func(client string, names ...string) error {
		for _, name := range names {
			if name != "" && !slices.ContainsFunc(entities, func(e model.Entity) bool { return e.Name == name }) {
				return &ConfigError{fmt.Sprintf("--simulate: %s uses %s, which comes with a consumer that is not simulated", client, name),
					"name that consumer with --simulate too"}
			}
		}
		return nil
	}
	var errs []error
	for _, p := range s.Producers {
		errs = append(errs, check(p.Name, p.To))
	}
	for _, c := range s.Consumers {
		names := []string{c.From}
		for _, k := range c.Handle {
			for _, send := range k.Send {
				names = append(names, send.To)
			}
		}
		errs = append(errs, check(c.Name, names...))
	}
	return errors.Join(errs...)
}

func isService(name string) bool {
	return name == model.ServiceBus.String() || name == model.Storage.String()
}

// hasTarget reports whether a fault has something to act on, other than the real clients.
func hasTarget(s *model.Scenario, f model.Fault) bool {
	switch {
	case f.Kind.IsOfClient() || f.Kind.IsOrderlyStop():
		return slices.Contains(clientNames(s), f.Target)
	case f.Kind == model.Outage || f.Kind == model.Slow:
		return isService(f.Target) ||
			slices.ContainsFunc(s.Consumers, func(c model.Consumer) bool { return slices.Contains(c.DependsOn, f.Target) })
	}
	return true
}
