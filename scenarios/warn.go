package scenarios

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/queuelab/scenarios/internal/advice"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// Warning is a setting that is allowed but likely to hurt. Its Message is its Problem and then the text of its Cures.
type Warning struct {
	yf.Diagnostic
	Kind     advice.Kind // its String is the name that docs/warnings.md describes
	Problem  string
	Cures    []model.Cure // any one of them ends it
	Variants []string     // those that have it
}

// Warnings are in the order of their places.
type Warnings []Warning

// Faults gives each warning's place and message.
func (ws Warnings) Faults() (faults yf.Diagnostics) {
	for _, w := range ws {
		faults = append(faults, w.Diagnostic)
	}
	return faults
}

// Warnings lists the settings that are allowed but likely to hurt, each with its arithmetic and its cures. It skips
// a variant that has faults.
func (f *File) Warnings(overrides ...Override) Warnings {
	var merged merger[Warning]
	for i := range f.variants {
		r := f.resolve(&f.variants[i], overrides)
		if r.Err() != nil {
			continue
		}
		for _, w := range r.warnings() {
			merged.add(r.out.Variant, w, w.Position, fmt.Sprint(w.Problem, w.Cures))
		}
	}
	for i := range merged.items {
		w := &merged.items[i]
		w.Variants = merged.variants[i]
		w.Problem = f.inVariants(w.Variants) + w.Problem
		w.Message = w.Problem
		separator := "; "
		for _, cure := range w.Cures {
			w.Message, separator = w.Message+separator+cure.Text, ", or "
		}
	}
	slices.SortStableFunc(merged.items, func(a, b Warning) int { return a.Compare(b.Position) })
	return merged.items
}

// warnings is for a variant that has no faults.
func (r *resolver) warnings() (all Warnings) {
	const fileBudget, minBudget = 2_000_000, 20_000 // steps of the advice, for all variants and for one
	maps := r.mapsByPath()
	for _, found := range advice.Check(r.out, maps, max(fileBudget/len(r.file.variants), minBudget)) {
		all.add(found.Kind, maps.position(found.At), found.Problem, found.Cures...)
	}
	for _, e := range r.entities.all {
		if e.spec != nil && e.Service == model.ServiceBus {
			all.checkDefaultRule(e)
			all.checkNotSimulated(e)
			all.checkTier(e, &r.out.ServiceBus)
		}
	}
	for i := range r.spec.producers {
		all.checkReplay(&r.spec.producers[i].Value)
	}
	all.checkDays(r.spec.Node, "")
	return all
}

func (ws *Warnings) add(kind advice.Kind, at yf.Position, problem string, cures ...model.Cure) {
	if len(*ws) < advice.MaxFindings {
		*ws = append(*ws, Warning{Diagnostic: yf.Diagnostic{Position: at}, Kind: kind, Problem: problem, Cures: cures})
	}
}

// mapsByPath holds each entity, producer, consumer, case, send, dependency and fault as it was written. It is an [advice.File].
type mapsByPath map[string]writtenMap

type writtenMap struct {
	given  *yf.Given
	nameAt yf.Position // of an entity or a dependency
	bare   bool        // it is a send that is written as a name
}

func (r *resolver) mapsByPath() mapsByPath {
	all := mapsByPath{}
	for _, e := range r.entities.all {
		if e.spec != nil {
			all[e.Path()] = writtenMap{given: &e.spec.Given, nameAt: e.at}
		}
	}
	for i := range r.spec.producers {
		p := &r.spec.producers[i].Value
		all[p.Path()] = writtenMap{given: &p.Given}
	}
	for i := range r.spec.consumers {
		c := &r.spec.consumers[i].Value
		all[c.Path()] = writtenMap{given: &c.Given}
		for j := range c.cases {
			all[c.CasePath(j)] = writtenMap{given: &c.cases[j].Given}
			for k, node := range itemsOf(c.cases[j].Value("send")) {
				all[c.SendPath(j, k)] = writtenMap{given: &c.cases[j].sends[k].Given, bare: node.Kind != yf.MapKind}
			}
		}
	}
	for i := range r.spec.limits {
		entry := &r.spec.limits[i]
		all[entry.Value.Path()] = writtenMap{given: &entry.Value.Given, nameAt: entry.At}
	}
	for i := range r.spec.faults {
		all["faults."+strconv.Itoa(i)] = writtenMap{given: &r.spec.faults[i].Given}
	}
	return all
}

func (m mapsByPath) HasKey(path, key string) bool {
	return m[path].given != nil && m[path].given.Has(key)
}

func (m mapsByPath) IsMap(path string) bool { return !m[path].bare }

func (m mapsByPath) position(at advice.Location) yf.Position {
	if at.Keys == nil {
		return m[at.Path].nameAt
	}
	return m[at.Path].given.KeyAt(at.Keys...)
}
