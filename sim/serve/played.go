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
	isKnown, isSimulated := namesInAnyCase(names), namesInAnyCase(simulate)
	for _, name := range simulate {
		switch problem := fmt.Sprintf("--simulate: the scenario has no producer or consumer named %q", name); {
		case len(names) == 0:
			return s, left, &ConfigError{problem, "give a scenario that has one"}
		case !isKnown(name):
			return s, left, &ConfigError{problem, suggest.Fix(name, names)}
		case strings.EqualFold(name, model.RealClients):
			return s, left, &ConfigError{"--simulate: " + model.RealClients + " is the name of the real clients", "rename the scenario's own"}
		}
	}
	s = *whole
	s.Producers = slices.DeleteFunc(slices.Clone(s.Producers), func(p model.Producer) bool { return !isSimulated(p.Name) })
	s.Consumers = slices.DeleteFunc(slices.Clone(s.Consumers), func(c model.Consumer) bool { return !isSimulated(c.Name) })
	if err := checkDestinations(&s); err != nil {
		return s, left, err
	}
	s.Faults = nil
	targets := targetsIn(&s)
	for _, f := range whole.Faults {
		if targets.has(f) || whole.TargetsRealClients(f) {
			s.Faults = append(s.Faults, f)
		} else {
			left.faults = append(left.faults, f)
		}
	}
	// A scenario that gives only its entities does not say how long real programs may take.
	if s.Until == 0 || len(simulate) == 0 && !slices.ContainsFunc(s.Faults, s.TargetsRealClients) {
		s.Until = model.Never
	}
	left.clients = slices.DeleteFunc(names, isSimulated)
	return s, left, nil
}

// namesInAnyCase returns a test of whether a name is one of these.
func namesInAnyCase(names []string) func(string) bool {
	has := map[string]bool{}
	for _, name := range names {
		has[strings.ToLower(name)] = true
	}
	return func(name string) bool { return has[strings.ToLower(name)] }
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
	exists := map[string]bool{}
	for _, e := range s.Entities() {
		exists[e.Name] = true
	}
	check := func(client string, names ...string) error {
		for _, name := range names {
			if name != "" && !exists[name] {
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

// faultTargets has the names of a scenario's own that faults can act on.
type faultTargets struct{ clients, dependencies map[string]bool }

func targetsIn(s *model.Scenario) faultTargets {
	t := faultTargets{map[string]bool{}, map[string]bool{}}
	for _, name := range clientNames(s) {
		t.clients[name] = true
	}
	for i := range s.Consumers {
		for _, name := range s.Consumers[i].DependsOn {
			t.dependencies[name] = true
		}
	}
	return t
}

// has reports whether a fault has something to act on, other than the real clients.
func (t faultTargets) has(f model.Fault) bool {
	switch {
	case f.Kind.IsOfClient() || f.Kind.IsOrderlyStop():
		return t.clients[f.Target]
	case f.Kind == model.Outage || f.Kind == model.Slow:
		return isService(f.Target) || t.dependencies[f.Target]
	}
	return true
}
