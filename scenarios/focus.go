package scenarios

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/queuelab/sim/kit/suggest"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

const maxFocusFigures = 8

type focusSpec struct {
	yf.Given
	model.Focus
	figures []yf.Entry[string] // a label for each figure's path
	finding string
}

var focusType = sync.OnceValue(func() yf.Type[focusSpec] {
	type s = focusSpec
	return yf.Table[s]{What: "a focus", Fields: []yf.Field[s]{
		yf.Key("problem", "The variant that shows the problem.", textType, func(s *s) *string { return &s.Problem }),
		yf.Key("fix", "The variant that solves it.", textType, func(s *s) *string { return &s.Fix }),
		yf.Key("figures", "The figures that show the point, each METRIC or entities.NAME.METRIC: a list, or a map to labels.",
			figuresType(), func(s *s) *[]yf.Entry[string] { return &s.figures }),
		yf.Key("event", "The kind of event that matters.", focusEventType(), func(s *s) *model.FocusEvent { return &s.Event }),
		yf.Key("finding", "The finding in your own words, with {VARIANT.METRIC} for each figure.",
			textType, func(s *s) *string { return &s.finding }),
		yf.Key("why", "Why the result is so, in Markdown.", textType, func(s *s) *string { return &s.Why }),
		yf.Key("try", "What to try next, in Markdown.", textType, func(s *s) *string { return &s.Try }),
	}, Hints: map[string]string{"metric": "did you mean figures?", "metrics": "did you mean figures?"}}.Type()
})

func figuresType() yf.Type[[]yf.Entry[string]] {
	labelled := yf.Named(textType)
	decodePath := func(d *yf.Decoder, n *yf.Node) yf.Entry[string] {
		return yf.Entry[string]{Name: textType.Decode(d, n), At: n.Position}
	}
	unlabelled := yf.OneOrMore(yf.Type[yf.Entry[string]]{Schema: textType.Schema, Decode: decodePath})
	decode := func(d *yf.Decoder, n *yf.Node) []yf.Entry[string] {
		if n.Kind == yf.MapKind {
			return labelled.Decode(d, n)
		}
		return unlabelled.Decode(d, n)
	}
	return yf.Type[[]yf.Entry[string]]{Schema: yf.AnyOf(unlabelled.Schema, labelled.Schema), Decode: decode}
}

func focusEventType() yf.Type[model.FocusEvent] {
	events := model.FocusEvents()
	var names []string
	for _, event := range events {
		names = append(names, string(event))
	}
	return yf.Convert(yf.Enum[int](names...), func(i int) (model.FocusEvent, error) { return events[i], nil })
}

// focusResolver checks a file's focus against its variants, as they are written.
type focusResolver struct {
	yf.Decoder
	file     *File
	resolved map[string]*resolver // the variants that it has needed so far
}

func (f *File) resolveFocus() (model.Focus, yf.Diagnostics) {
	node := f.root.Get("focus")
	if node.IsNull() {
		return model.Focus{}, nil
	}
	r := &focusResolver{file: f, resolved: map[string]*resolver{}}
	spec := focusType().Decode(&r.Decoder, node)
	if r.Err() != nil {
		return model.Focus{}, r.Diagnostics()
	}
	focus := spec.Focus
	focus.Problem, focus.Fix = r.variantNamed(&spec, "problem", spec.Problem), r.variantNamed(&spec, "fix", spec.Fix)
	if focus.Fix != "" && focus.Fix == focus.Problem {
		r.Errorf(spec.ValueAt("fix"), "%s is both the problem and its fix; name two variants", focus.Fix)
	}
	focus.Figures = r.figures(spec.figures)
	focus.Finding = r.finding(spec.finding, spec.Value("finding"))
	return focus, r.Diagnostics()
}

// focusUnder is the file's focus under some overrides. Its finding was written for the settings in the file.
func (f *File) focusUnder(overrides []Override) (model.Focus, yf.Diagnostics) {
	focus, faults := f.focus()
	if slices.ContainsFunc(overrides, ChangesDesign) {
		focus.Finding = nil
	}
	return focus, slices.Clone(faults)
}

// ChangesDesign reports whether an override does more than choose the seed or the number of replications.
func ChangesDesign(o Override) bool {
	path := strings.ToLower(dotted(o.Path))
	return path != "seed" && path != "replications"
}

func (r *focusResolver) variantNamed(spec *focusSpec, key, name string) string {
	if !spec.Has(key) {
		return ""
	}
	entry, err := r.file.variant(strings.TrimSpace(name))
	if err != nil {
		r.Errorf(spec.ValueAt(key), "there is no variant %s; %s", yf.Quote(name), suggest.Fix(name, r.file.Variants))
		return ""
	}
	return entry.Name
}

func (r *focusResolver) variant(name string) *resolver {
	if r.resolved[name] == nil {
		r.resolved[name] = r.file.resolve(&r.file.variants[slices.Index(r.file.Variants, name)], nil)
	}
	return r.resolved[name]
}

func (r *focusResolver) figures(entries []yf.Entry[string]) (figures []model.FocusFigure) {
	if len(entries) > maxFocusFigures {
		r.Errorf(entries[maxFocusFigures].At, "a focus has %d figures at most; keep those that show the point", maxFocusFigures)
		return nil
	}
	for _, entry := range entries {
		figure, err := r.figure(entry.Name, r.file.Variants)
		isSame := func(other model.FocusFigure) bool {
			return other.Entity == figure.Entity && other.Metric == figure.Metric
		}
		switch {
		case err != nil:
			r.Errorf(entry.At, "%v", err)
		case slices.ContainsFunc(figures, isSame):
			r.Errorf(entry.At, "%s is listed twice; keep one", entry.Name)
		default:
			figure.Name = oneLine(entry.Value)
			figures = append(figures, figure)
		}
	}
	return figures
}

// splitFigure divides entities.NAME.KEY. A name may hold dots. Any other path is a key of the whole variant.
func splitFigure(path string) (entity, key string) {
	path = strings.TrimSpace(path)
	first, rest, _ := strings.Cut(path, ".")
	if dot := strings.LastIndexByte(rest, '.'); dot > 0 && strings.EqualFold(first, "entities") {
		return rest[:dot], rest[dot+1:]
	}
	return "", path
}

// figure reads METRIC or entities.NAME.METRIC. One of the variants must have the entity.
func (r *focusResolver) figure(path string, variants []string) (model.FocusFigure, error) {
	entity, key := splitFigure(path)
	metric, err := metricNamed(key)
	switch {
	case err != nil && strings.Contains(key, "."):
		err = fmt.Errorf("%s is not a metric; for one queue or subscription, write entities.NAME.METRIC", yf.Quote(key))
	case err != nil || entity == "":
	case metric.VariantOnly():
		err = fmt.Errorf("%s belongs to the variant as a whole; write it without entities", metric)
	default:
		entity, err = r.entityNamed(entity, variants)
	}
	return model.FocusFigure{Entity: entity, Metric: metric}, err
}

// entityNamed spells the name of an entity with messages as the first of the variants that has it does.
func (r *focusResolver) entityNamed(name string, variants []string) (string, error) {
	var names []string
	for _, variant := range variants {
		entities := &r.variant(variant).entities
		if found := entities.find(name); found != nil && found.holdsMessages() {
			return found.Name, nil
		}
		if entities.incomplete { // The variant has a fault of its own.
			return name, nil
		}
		for _, e := range entities.all {
			if e.holdsMessages() {
				names = append(names, e.Name)
			}
		}
	}
	slices.Sort(names)
	return "", fmt.Errorf("there is no queue or subscription %s; %s", yf.Quote(name), suggest.Fix(name, slices.Compact(names)))
}
