package lab

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/scenarios"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/study"
)

const (
	// judgedSeeds is how many runs an attempt must pass. They are always the same, so a verdict can be repeated.
	judgedSeeds = 5
	// variantName is the variant that holds the learner's settings.
	variantName = "yours"
)

func (d *definition) judge(ctx context.Context, changes *yf.Node, seeds int) (*exercise.Verdict, error) {
	set, err := d.set(changes)
	if err != nil {
		return nil, err
	}
	scenario, err := d.resolve(set)
	if err != nil {
		return nil, err
	}
	runs := make([]*model.Result, seeds)
	err = study.InOrder(ctx, seeds, func(ctx context.Context, i int) (*model.Result, error) {
		return study.Run(ctx, scenario, uint64(i+1))
	}, func(i int, run *model.Result) {
		runs[i] = run
	})
	if err != nil {
		return nil, err
	}
	shown := worstRun(scenario.Expect, runs)
	verdict := d.verdict(scenario, runs, shown)
	verdict.Demo = bank.Demo{Source: []byte(d.system(set, shown.Seed).Block())}
	start, err := d.set(nil)
	if err != nil {
		return nil, err
	}
	verdict.Start = []byte(d.system(start, shown.Seed).Block())
	return verdict, nil
}

func (d *definition) check(changes *yf.Node) error {
	set, err := d.set(changes)
	if err == nil {
		_, err = d.resolve(set)
	}
	return err
}

// resolve checks the system. A fault that lies in the lab's own file loses its line, since the learner has no such file.
func (d *definition) resolve(set *yf.Node) (*model.Scenario, error) {
	file, err := scenarios.Decode(d.system(set, 1))
	if err != nil {
		return nil, err
	}
	scenario, err := file.Resolve(variantName)
	faults, _ := errors.AsType[yf.Diagnostics](err)
	for i := range faults {
		if faults[i].Source == d.scenario.Source {
			faults[i].Position = yf.Position{Source: yf.NewSource("with these settings", "")}
		}
	}
	return scenario, err
}

// set gives each of the lab's settings the learner's value, or else its own. It ignores all other paths, so
// the workload, the faults and the goals cannot be changed.
func (d *definition) set(changes *yf.Node) (*yf.Node, error) {
	var faults yf.Decoder
	set := &yf.Node{Position: d.scenario.Position, Kind: yf.MapKind}
	for _, s := range d.settings {
		pair := yf.Pair{Key: &yf.Node{Position: s.At, Kind: yf.StringKind, Text: s.Name}, Value: s.Value.start}
		if changes.Get(s.Name) != nil {
			pair = changes.Pairs[changes.Index(s.Name)]
		}
		if s.Value.choices != nil {
			pair.Value = s.Value.choose(&faults, pair.Value)
		}
		set.Pairs = append(set.Pairs, pair)
	}
	return set, faults.Err()
}

func (s setting) choose(faults *yf.Decoder, name *yf.Node) *yf.Node {
	var names []string
	for _, choice := range s.choices {
		if strings.EqualFold(choice.Name, name.Text) {
			return choice.Value
		}
		names = append(names, choice.Name)
	}
	faults.Expected(name, "one of "+strings.Join(names, ", "))
	return nil
}

// system is the lab as a scenario file, with the settings as its only variant.
func (d *definition) system(set *yf.Node, seed uint64) *yf.Node {
	at := d.scenario.Position
	empty := &yf.Node{Position: at, Kind: yf.MapKind}
	root := empty.With("title", &yf.Node{Position: at, Kind: yf.StringKind, Text: d.Title}).
		With("seed", &yf.Node{Position: at, Kind: yf.IntKind, Text: strconv.FormatUint(seed, 10)})
	root.Pairs = append(root.Pairs, d.scenario.Pairs...)
	return root.With("variants", empty.With(variantName, empty.With("set", set)))
}
