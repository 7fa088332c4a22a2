// Package sandbox runs commands such as "send orders hello" on the simulator's services, one at a time, and says what
// happened. docs/sandbox.md describes the commands.
//
// It decides no outcome. It makes a call, and puts the service's answer and events into words. Equal commands give equal
// results, so undo runs the earlier commands again on new services.
package sandbox

import (
	"errors"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// The sandbox's own limits, which keep every command quick.
const (
	maxLine     = 2000 // characters
	maxEntities = 50   // queues, topics and subscriptions
	maxRules    = 20   // of one subscription
	maxStates   = 100  // sessions that are given state
	maxClients  = 20
	maxCount    = 5000 // messages in one command
	maxMessages = 20_000
	maxCopies   = 20_000  // that one send can make
	maxEvents   = 400_000 // of which a call makes a few

	maxUndoCommands = 500
	maxUndoEvents   = 25_000
)

// Sandbox is a Service Bus namespace and a Storage account, with a clock that moves only when told.
type Sandbox struct {
	Language Language
	// Lookup answers the command lookup. It may be nil.
	Lookup func(term string) []text.Para

	world   *world
	history []change
}

// change is a command that undo can take back.
type change struct {
	line   string
	events int        // of its world, afterwards
	first  int        // the place in the history of its world's first change
	with   *resources // what its world was made with
}

// Reply is the answer to a command.
type Reply struct {
	Said []text.Para
	// Code is the SDK call that does the same, and the Azure CLI's command if there is one.
	Code []text.Para
	// Invalid says that the command was not understood. Nothing has changed.
	Invalid bool
	// Acted says that a call was made or time has passed, so that the state is worth showing.
	Acted bool
	Quit  bool
}

// New makes a sandbox with no entities, at time 0.
func New(language Language) *Sandbox {
	return &Sandbox{Language: language, world: newWorld(defaultResources())}
}

func defaultResources() *resources {
	return &resources{model.DefaultNamespace(), model.DefaultAccount()}
}

// Now is the clock, as 0:31.
func (s *Sandbox) Now() string { return clock(s.world.Now()) }

// Run carries out one command. An empty line or a comment gives the zero Reply.
func (s *Sandbox) Run(line string) Reply {
	line = strings.Trim(strings.TrimSpace(line), "\ufeff")
	before := s.world
	st, err := s.run(line)
	if st == nil && err == nil {
		return Reply{}
	}
	if err != nil {
		_, understood := errors.AsType[impossible](err)
		return Reply{Said: []text.Para{{Text: err.Error(), Tone: text.Bad}}, Invalid: !understood}
	}
	if st.verb.changes {
		c := change{line: line, events: s.world.events, first: len(s.history), with: s.world.resources}
		if len(s.history) > 0 && s.world == before {
			c.first = s.history[len(s.history)-1].first
		}
		s.history = append(s.history, c)
	}
	return Reply{Said: st.said, Code: s.paragraphs(st.code), Acted: st.verb.changes || st.acted, Quit: st.quit}
}

// run returns an error only if it has changed nothing.
func (s *Sandbox) run(line string) (*step, error) {
	words, settings, err := split(line)
	if err != nil || len(words)+len(settings) == 0 {
		return nil, err
	}
	st := &step{sandbox: s, world: s.world}
	if st.verb, st.args, err = findVerb(words); err != nil {
		return nil, err
	}
	if st.verb.changes && !st.verb.restarts && st.events > maxEvents {
		return nil, cannot("The sandbox is full: it has recorded %s events, which is its limit. Type reset.", text.Count(maxEvents))
	}
	if err := st.readSettings(settings); err != nil {
		return nil, err
	}
	if err := st.verb.run(st); err != nil {
		return nil, err
	}
	if st.verb.changes {
		st.narrate()
	}
	return st, nil
}

func (s *Sandbox) paragraphs(code sdk.Code) (paras []text.Para) {
	add := func(name string, statements []string) {
		if len(statements) > 0 {
			paras = append(paras, text.Para{Text: strings.Join(statements, "\n"), Tone: text.Code}.After(name+"  ", text.Faint))
		}
	}
	if s.Language == Python {
		add(Python.Name(), code.Python)
	} else {
		add(CSharp.Name(), code.CSharp)
	}
	add("CLI", code.CLI)
	return paras
}

func (st *step) undo() error {
	s, count := st.sandbox, 1
	if err := st.wantArgs(0, 1); err != nil {
		return err
	}
	if len(st.args) == 1 {
		var err error
		if count, err = parseNumber("undo", st.args[0].text, 1, maxUndoCommands); err != nil {
			return err
		}
	}
	if len(s.history) == 0 {
		return cannot("There is nothing to undo.")
	}
	kept := s.history[:max(len(s.history)-count, 0)]
	last := change{with: defaultResources()}
	if len(kept) > 0 {
		last = kept[len(kept)-1]
	}
	if len(kept)-last.first > maxUndoCommands || last.events > maxUndoEvents {
		return cannot("Too much has happened to undo. Undo works for the first %d commands after a reset, with a few thousand messages.",
			maxUndoCommands)
	}
	if undone := len(s.history) - len(kept); undone == 1 {
		st.say("This command is undone: %s", text.Truncate(s.history[len(kept)].line, 50))
	} else {
		st.say("The last %d commands are undone.", undone)
	}
	s.history, s.world, st.acted = kept, newWorld(last.with), true
	for _, c := range kept[last.first:] {
		_, _ = s.run(c.line) // It was accepted before.
	}
	return nil
}

func (st *step) setLanguage() error {
	if err := st.wantArgs(0, 1); err != nil {
		return err
	}
	if len(st.args) == 1 {
		language, err := ParseLanguage(st.args[0].text)
		if err != nil {
			return sentenceError(err)
		}
		st.sandbox.Language = language
		clear(st.shown)
	}
	st.say("The code is shown in %s.", st.sandbox.Language.Name())
	return nil
}

func (st *step) exit() error {
	st.quit = true
	return nil
}
