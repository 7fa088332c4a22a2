package mistake

import (
	"example.com/queuelab/sim/model"
)

// evidence is all that goes into one finding.
type evidence struct {
	tally
	entities int
	// part is some of those messages, as the kind says: those that were lost, or that waited behind others.
	part tally
	// of is what the count is out of, if the kind has that.
	of int
}

type caseKey struct {
	kind    Kind
	service model.Service
}

// cases gathers the evidence of all entities.
type cases map[caseKey]*evidence

func (cs cases) add(kind Kind, e evidence) {
	if e.count == 0 {
		return
	}
	key := caseKey{kind, e.in.Service}
	if cs[key] == nil {
		cs[key] = &evidence{}
	}
	all := cs[key]
	all.merge(e.tally)
	all.part.merge(e.part)
	all.entities++
	all.of += e.of
}

func (f *Finder) cases(result *model.Result) cases {
	found, all, figures := cases{}, f.talliesAt(result.End), result.Entities
	for _, in := range f.entities {
		if in.Kind == model.TopicEntity || len(figures) == 0 { // A result has no topics.
			continue
		}
		symptoms := all[in]
		if symptoms == nil {
			symptoms = new([symptomCount]tally)
		}
		found.addLostWork(in, symptoms[unreported], int(figures[0].Metrics.Get(model.Lost).Value)-in.lostByBroker)
		found.addLocks(symptoms)
		found.add(StaleReceipt, evidence{tally: symptoms[staleReceipt]})
		found.add(WorkedTwice, evidence{tally: symptoms[repeated]})
		found.add(RepeatedByFault, evidence{tally: symptoms[repeatedByFault]})
		figures = figures[1:]
	}
	for _, in := range f.entities {
		var wasted evidence
		for _, use := range []*connectionUse{&in.sends, &in.receives} {
			if use.isWasteful() {
				wasted.merge(tally{count: use.counted, example: use.example})
				wasted.of += use.messages
			}
		}
		found.add(ConnectionPerMessage, wasted)
	}
	return found
}

// addLostWork takes the number that were lost from the result, so that a finding and the figures cannot disagree.
func (cs cases) addLostWork(in *entity, lost tally, count int) {
	lost.count = max(count, 0)
	if lost.in == nil {
		lost.in = in
	}
	switch {
	case in.early.count > in.justAfter:
		early := in.early
		early.count += lost.count
		cs.add(CompletedEarly, evidence{tally: early, part: lost})
	case lost.delivery.state == taken:
		cs.add(LostWhenTaken, evidence{tally: lost})
	default:
		cs.add(NeverReported, evidence{tally: lost})
	}
}

func (cs cases) addLocks(symptoms *[symptomCount]tally) {
	unsettled := symptoms[doneUnsettled]
	unsettled.merge(symptoms[neverTried])
	late := symptoms[triedLate]
	switch silent := symptoms[ranOut]; {
	case symptoms[waited].count > 0 && symptoms[waited].count >= symptoms[overtaken].count:
		late.merge(silent)
		cs.add(Prefetched, evidence{tally: late, part: symptoms[waited]})
	case late.count > 0:
		late.count += silent.count
		cs.add(SettledLate, evidence{tally: late})
	case unsettled.count > 0:
		unsettled.count += silent.count
	default:
		cs.add(LockExpired, evidence{tally: silent})
	}
	cs.add(NeverSettled, evidence{tally: unsettled})
	if late.count+unsettled.count+symptoms[ranOut].count == 0 {
		cs.add(LeftUnsettled, evidence{tally: symptoms[leftHeld]})
	}
}

// explain gives a kind's finding for each service that has one.
func (cs cases) explain(kind Kind) (findings []Finding) {
	for _, service := range []model.Service{model.ServiceBus, model.Storage} {
		e := cs[caseKey{kind, service}]
		if e == nil {
			continue
		}
		f := Finding{Kind: kind, Count: e.count}
		f.setExample(e.example)
		explanations[kind](e, &f)
		findings = append(findings, f)
	}
	return findings
}

func (f *Finding) setExample(e example) { f.Entity, f.Message, f.Offer = e.in.Name, e.id, e.offer }
