package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/azurefiles"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// ServeRequest is what a command line asks simulate serve to offer.
type ServeRequest struct {
	Request
	Files  []azurefiles.File // one scenario, or any number of Azure's files
	Azure  azurefiles.Options
	Queues []string // further Service Bus queues
}

// Served is a namespace, an account and their entities.
type Served struct {
	Scenario *model.Scenario
	Notes    []string // what the files ask for and will not get
}

const maxNotes = 6

// Load reads the request's files.
func (r ServeRequest) Load() (*Served, error) {
	namespace := model.DefaultNamespace()
	for _, name := range r.Queues {
		if bad, ok := errors.AsType[*model.SettingError](namespace.CheckQueue(new(namespace.DefaultQueue(name)))); ok {
			return nil, fmt.Errorf("--queue %q: %s (%s)", name, bad.Problem, bad.Rule)
		}
	}
	served, err := r.loadFiles()
	if err != nil {
		return nil, err
	}
	// The loader has one set of names, in which a Storage queue may have taken one of these.
	s := served.Scenario
	for _, name := range r.Queues {
		isIt := func(q model.Queue) bool { return strings.EqualFold(q.Name, name) && q.Service == model.ServiceBus }
		if !slices.ContainsFunc(s.Queues, isIt) {
			s.Queues = append(s.Queues, s.ServiceBus.DefaultQueue(name))
		}
	}
	return served, nil
}

func (r ServeRequest) loadFiles() (*Served, error) {
	switch scenario := slices.IndexFunc(r.Files, azurefiles.IsScenario); {
	case scenario >= 0 && len(r.Files) > 1:
		return nil, fmt.Errorf("%s is a scenario, and serve takes one scenario, or only Azure's files; "+
			"to run a command, put -- before it", r.Files[scenario].Name)
	case (scenario >= 0 || len(r.Files) == 0) && r.Azure != azurefiles.Options{}:
		return nil, errors.New("--namespace and --storage-account choose among Azure's files, and none is given; leave them out")
	case scenario >= 0:
		return r.loadScenario(r.Files[0])
	case len(r.VariantNames) > 0:
		return nil, errors.New("--variant chooses within a scenario, and none is given; leave it out")
	case len(r.Files) == 0:
		return r.loadScenario(azurefiles.File{Name: "the command line", Content: []byte("{}")})
	}
	scenario, notes, err := r.Azure.Declared(r.Files, r.Queues, r.Overrides)
	if err != nil {
		return nil, err
	}
	if len(notes) > maxNotes { // They would push the connection strings off the screen.
		rest := fmt.Sprintf("There are %d more notes, which simulate import lists.", len(notes)-maxNotes+1)
		notes = append(notes[:maxNotes-1], rest)
	}
	return &Served{scenario, notes}, nil
}

func (r ServeRequest) loadScenario(source azurefiles.File) (*Served, error) {
	file, err := scenarios.Parse(source.Name, source.Content)
	if err != nil {
		return nil, err
	}
	selection, err := Select(file, r.Request)
	if err != nil {
		return nil, err
	}
	if len(r.VariantNames) > 0 && len(selection.names) > 1 {
		return nil, errors.New("serve takes one variant; give --variant one name")
	}
	scenario, err := file.ResolveServed(selection.names[0], r.Queues, r.Overrides...)
	if err != nil {
		return nil, err
	}
	served := &Served{Scenario: scenario}
	if len(selection.names) > 1 {
		others := selection.names[1:]
		if len(others) > 5 {
			others = append(others[:4:4], fmt.Sprint("one of ", len(others)-4, " more"))
		}
		served.note("This is the variant %s. With --variant it can be %s.", scenario.Variant, text.List(others, "or"))
	}
	// A built-in scenario expects what its lesson shows, which is often the harm. That is no goal for a real program.
	setsExpect := func(o scenarios.Override) bool { return strings.HasPrefix(strings.ToLower(o.Path), "expect") }
	if scenarios.IsBuiltIn(source.Name) && !slices.ContainsFunc(r.Overrides, setsExpect) {
		scenario.Expect = nil
	}
	return served, nil
}

func (s *Served) note(format string, args ...any) {
	s.Notes = append(s.Notes, fmt.Sprintf(format, args...))
}
