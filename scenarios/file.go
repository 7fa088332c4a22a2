// Package scenarios reads scenario files, and holds the built-in ones.
//
// [Open], [Read] and [Parse] give a [File]. [File.Resolve] turns one of its variants into a [model.Scenario] that
// package sim can run: every default is filled in, and whatever Azure would refuse or the simulator cannot run is an
// error. Errors in a file are of type [yamlfile.Diagnostics], and give each one's line, column and fix.
//
// The format is described in docs/scenarios.md.
package scenarios

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/queuelab/scenarios/internal/replay"
	"example.com/queuelab/sim/kit/suggest"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

const (
	defaultVariant = "default"
	maxVariants    = 1000
	// maxValues bounds a scenario's values times its variants, which is the work of checking them all.
	maxValues = 5_000_000
	// maxItems bounds memory: a few bytes of a file can be a producer or a send, which takes kilobytes in each variant.
	maxItems = 100_000
)

// File is a scenario file. It does not change, and its methods may be called from several goroutines.
type File struct {
	Name     string // its path, its built-in name, or a label
	Source   string // its text, as UTF-8 with line feeds
	Title    string // if it has none, the last part of Name
	About    string // Markdown
	Variants []string

	root       *yf.Node
	variants   []yf.Entry[variantSpec]
	recordings recordings
	focus      func() (model.Focus, yf.Diagnostics)
}

// Read reads a scenario, up to the limit of a file's size.
func Read(name string, r io.Reader) (*File, error) {
	src, err := yf.ReadAll(name, r)
	if err != nil {
		return nil, err
	}
	return Parse(name, src)
}

// Parse reads a scenario from its bytes. Messages call it by name, and a file that it replays is looked for beside name.
// Parse checks no more than it needs to list the variants, since overrides may correct the rest: see [File.Check].
func Parse(name string, src []byte) (*File, error) {
	root, err := yf.Parse(name, src)
	if err != nil {
		return nil, err
	}
	f, err := Decode(root)
	if err == nil {
		f.Source = root.Source.Text()
	}
	return f, err
}

// Decode is [Parse] for a scenario that is part of another YAML file. The result has no Source.
func Decode(root *yf.Node) (*File, error) {
	var d yf.Decoder
	if root.IsNull() {
		d.Errorf(root.Position, "the scenario is empty; for one to start from, try simulate show receive-modes")
	} else if root.Kind != yf.MapKind {
		d.Errorf(root.Position,
			`this is not a scenario; one is a YAML map with keys such as "queues:", "producers:" and "consumers:"`)
	} else if version := root.Get("version"); version.IsScalar() && root.Get("extensions") == nil {
		versionType.Decode(&d, version) // A newer format's keys would all be faults.
	}
	if err := d.Err(); err != nil {
		return nil, err
	}
	f := &File{Name: root.Source.Name(), root: root}
	f.focus = sync.OnceValues(f.resolveFocus)
	f.recordings.known = map[replay.Options]func() (*replay.Recording, error){}
	stem := strings.TrimSuffix(filepath.Base(f.Name), filepath.Ext(f.Name))
	f.Title = cmp.Or(oneLine(textOf(root.Get("title"))), yf.Escape(stem))
	f.About = textOf(root.Get("about"))
	if variants := root.Get("variants"); variants != nil {
		if len(variants.Pairs) > maxVariants || len(variants.Pairs)*(countValues(root)-countValues(variants)) > maxValues {
			d.Errorf(variants.Position, "the file is past the limit of 1,000 variants, or of 5 million values over all of them; "+
				"split it, or use simulate sweep")
			return nil, d.Err()
		}
		f.variants = variantsType().Decode(&d, variants)
	}
	if len(f.variants) == 0 {
		f.variants = []yf.Entry[variantSpec]{{Name: defaultVariant}}
	}
	for _, variant := range f.variants {
		f.Variants = append(f.Variants, variant.Name)
	}
	if d.Err() != nil {
		for _, fault := range f.faults(nil) {
			d.Errorf(fault.Position, "%s", fault.Message)
		}
		return nil, d.Err()
	}
	return f, nil
}

func textOf(n *yf.Node) string {
	if !n.IsScalar() {
		return ""
	}
	return yf.Escape(n.Text)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func countValues(n *yf.Node) int {
	count := 1 + len(n.Text)/64
	for _, item := range n.Items {
		count += countValues(item)
	}
	for _, pair := range n.Pairs {
		count += countValues(pair.Value)
	}
	return count
}

func (f *File) variant(name string) (*yf.Entry[variantSpec], error) {
	i := slices.IndexFunc(f.variants, func(v yf.Entry[variantSpec]) bool { return strings.EqualFold(v.Name, name) })
	if i < 0 {
		return nil, fmt.Errorf("%s has no variant %s; %s", yf.Escape(f.Name), yf.Quote(name), suggest.Fix(name, f.Variants))
	}
	return &f.variants[i], nil
}

// Resolve returns a variant, checked and ready to run. The overrides apply in order, after the variant's own set.
// A file without variants has one, called default.
func (f *File) Resolve(variant string, overrides ...Override) (*model.Scenario, error) {
	entry, err := f.variant(variant)
	if err != nil {
		return nil, err
	}
	r := f.resolve(entry, overrides)
	faults := r.Diagnostics()
	if len(faults) == 0 {
		r.out.Focus, faults = f.focusUnder(overrides)
		if len(faults) > 0 {
			return nil, faults
		}
		return r.out, nil
	}
	for i := range faults {
		faults[i].Message = f.inVariants([]string{entry.Name}) + faults[i].Message
	}
	return nil, faults
}

// ResolveAll resolves every variant as it is written, in the order of [File.Variants].
func (f *File) ResolveAll() ([]*model.Scenario, error) {
	all := make([]*model.Scenario, len(f.Variants))
	for i, name := range f.Variants {
		var err error
		if all[i], err = f.Resolve(name); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// Check returns the faults of every variant, each once, or nil if all of them resolve.
func (f *File) Check(overrides ...Override) error {
	if faults := f.faults(overrides); len(faults) > 0 {
		return faults
	}
	return nil
}

// faults merges the faults of the variants.
func (f *File) faults(overrides []Override) (all yf.Diagnostics) {
	var merged merger[yf.Diagnostic]
	for i := range f.variants {
		for _, fault := range f.resolve(&f.variants[i], overrides).Diagnostics() {
			merged.add(f.variants[i].Name, fault, fault.Position, fault.Message)
		}
	}
	for i, fault := range merged.items {
		fault.Message = f.inVariants(merged.variants[i]) + fault.Message
		all = append(all, fault)
	}
	_, focusFaults := f.focus()
	all = append(all, focusFaults...)
	all.Sort()
	return all
}

// merger keeps one of each fault or warning, with the variants that have it.
type merger[T any] struct {
	items    []T
	variants [][]string
	index    map[string]int
}

// add takes two items for the same if they have one position and one text.
func (m *merger[T]) add(variant string, item T, at yf.Position, text string) {
	if m.index == nil {
		m.index = map[string]int{}
	}
	key := fmt.Sprintln(at.Source.Name(), at.Line, at.Column, text)
	if _, known := m.index[key]; !known {
		m.index[key], m.items, m.variants = len(m.items), append(m.items, item), append(m.variants, nil)
	}
	names := &m.variants[m.index[key]]
	*names = slices.Compact(append(*names, variant))
}

// inVariants is the start of a message that is true of these variants. It is "" if they are all that the file has.
func (f *File) inVariants(names []string) string {
	const listed = 4
	switch {
	case len(names) == len(f.variants):
		return ""
	case len(names) == 1:
		return "in variant " + names[0] + ": "
	case len(names) > listed:
		return fmt.Sprintf("in variants %s and %d more: ", strings.Join(names[:listed-1], ", "), len(names)-listed+1)
	}
	return "in variants " + strings.Join(names, ", ") + ": "
}

// Settings says how a variant differs from the others. For each path that any variant sets, in the file's order, it
// gives this variant's value as one line of YAML, or "" if the key is absent.
func (f *File) Settings(variant string, overrides ...Override) []Override {
	entry, err := f.variant(variant)
	if err != nil {
		return nil
	}
	root := f.changed(new(yf.Decoder), entry, overrides)
	var settings []Override
	seen := map[string]bool{}
	for _, other := range f.variants {
		for _, c := range other.Value.set {
			key := strings.ToLower(dotted(c.path))
			if seen[key] {
				continue
			}
			seen[key] = true
			setting := Override{Path: c.path}
			if value := valueAt(root, c.path); !value.IsNull() {
				setting.Value = value.String()
			}
			settings = append(settings, setting)
		}
	}
	return settings
}
