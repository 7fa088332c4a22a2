// Package lab holds the built-in labs, and judges attempts at them by simulation.
//
// A lab is one file in the folder labs. The format is described in docs/labs.md.
package lab

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

//go:embed labs/*.yaml
var files embed.FS

// A definition is a lab as its file gives it.
type definition struct {
	exercise.Lab
	settings []yf.Entry[setting]
	// figures are named by their labels. Those that the scenario's expect mentions are the goals.
	figures []yf.Entry[bank.Measure]
	// maxHandlers is a further goal, unless it is 0.
	maxHandlers int
	// scenario is the system without its settings.
	scenario *yf.Node
}

// A setting is named by its path in the scenario.
type setting struct {
	start *yf.Node
	about string
	takes string
	// choices, if any, are the only values allowed: names that stand for YAML which the learner may not write freely.
	choices []yf.Entry[*yf.Node]
}

// All returns the labs, easiest first.
func All() ([]exercise.Lab, error) {
	definitions, err := load()
	labs := make([]exercise.Lab, len(definitions))
	for i, d := range definitions {
		labs[i] = d.Lab
	}
	return labs, err
}

func load() ([]*definition, error) {
	names, _ := fs.Glob(files, "labs/*.yaml") // Only a bad pattern is an error.
	format := definitionType()
	var definitions []*definition
	for _, name := range names {
		d, err := read(name, format)
		if err != nil {
			return nil, err
		}
		definitions = append(definitions, d)
	}
	return definitions, nil
}

// read takes a file named NUMBER-ID.yaml.
func read(name string, format yf.Type[definition]) (*definition, error) {
	src, _ := files.ReadFile(name) // An embedded file that was just listed can be read.
	root, err := yf.Parse(name, src)
	if err != nil {
		return nil, err
	}
	var faults yf.Decoder
	d := format.Decode(&faults, root)
	if err := faults.Err(); err != nil {
		return nil, err
	}
	number, id, _ := strings.Cut(strings.TrimSuffix(path.Base(name), ".yaml"), "-")
	d.ID = id
	if d.Number, err = strconv.Atoi(number); err != nil {
		return nil, fmt.Errorf("%s must be named NUMBER-ID.yaml", name)
	}
	for _, s := range d.settings {
		d.Settings = append(d.Settings,
			exercise.Setting{Path: s.Name, Value: s.Value.start.String(), About: s.Value.about, Takes: s.Value.takes})
	}
	d.Check = d.check
	d.Judge = func(ctx context.Context, changes *yf.Node) (*exercise.Verdict, error) {
		return d.judge(ctx, changes, judgedSeeds)
	}
	return &d, nil
}

func definitionType() yf.Type[definition] {
	text, raw := yf.Text(), yf.Raw(&yf.Schema{})
	settingType := yf.Table[setting]{What: "a setting", Fields: []yf.Field[setting]{
		yf.Key("start", "Its value in the broken system. Without this, null.",
			raw, func(s *setting) **yf.Node { return &s.start }).Default("null"),
		yf.Key("about", "What it is.", text, func(s *setting) *string { return &s.about }).Required(),
		yf.Key("takes", "Its range, in words.", text, func(s *setting) *string { return &s.takes }).Required(),
		yf.Key("choices", "The names that it takes, and the YAML of each.",
			yf.Named(raw), func(s *setting) *[]yf.Entry[*yf.Node] { return &s.choices }),
	}}.Type()
	figures := yf.Named(yf.Convert(text, parseMeasure))
	type d = definition
	return yf.Table[d]{What: "a lab", Fields: []yf.Field[d]{
		yf.Key("title", "The symptom in a few words.", text, func(d *d) *string { return &d.Title }).Required(),
		yf.Key("level", "Easy, medium or hard.", text, func(d *d) *string { return &d.Level }).Required(),
		yf.Key("topic", "A topic of the question bank.", text, func(d *d) *string { return &d.Topic }).Required(),
		yf.Key("lesson", "The last lesson that it needs.", text, func(d *d) *string { return &d.Lesson }).Required(),
		yf.Key("symptom", "The system and the incident.", text, func(d *d) *string { return &d.Symptom }).Required(),
		yf.Key("goal", "What must hold afterwards.", text, func(d *d) *string { return &d.Goal }).Required(),
		yf.Key("settings", "What may change, by path.",
			yf.Named(settingType), func(d *d) *[]yf.Entry[setting] { return &d.settings }).Required(),
		yf.Key("hints", "From the vaguest to the fix.", yf.List(text), func(d *d) *[]string { return &d.Hints }).Required(),
		yf.Key("debrief", "Why the fix works and what it costs.", text, func(d *d) *string { return &d.Debrief }).Required(),
		yf.Key("figures", "What a run shows, by label.",
			figures, func(d *d) *[]yf.Entry[bank.Measure] { return &d.figures }).Required(),
		yf.Key("mostHandlers", "The most handlers allowed.", yf.Int(1, 1000), func(d *d) *int { return &d.maxHandlers }),
		yf.Key("scenario", "The system, with the goals as its expect.", raw, func(d *d) **yf.Node { return &d.scenario }).Required(),
	}}.Type()
}

// parseMeasure reads "METRIC" or "METRIC in ENTITY".
func parseMeasure(text string) (bank.Measure, error) {
	name, entity, _ := strings.Cut(text, " in ")
	metric, known := model.MetricNamed(name)
	if !known {
		return bank.Measure{}, fmt.Errorf("there is no metric %s", yf.Quote(name))
	}
	return bank.Measure{Entity: entity, Metric: metric}, nil
}
