package story

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
)

const maxRules = 24 // that a story tells one by one

func (s *sendLog) tryRule(from *copyLog, e *model.Event) {
	s.msg.addPage(filtersPage)
	sub := s.run.EntityOf(e)
	if !slices.Contains(s.tried, sub) && len(s.tried) < maxRules {
		s.tried = append(s.tried, sub)
	}
	if e.Cause == model.RuleTrue {
		s.matches[sub] = append(s.matches[sub], e.Rule)
	}
	s.rulesTried++
	i := -1
	if s.rulesTried <= maxRules {
		i = slices.IndexFunc(sub.Rules, func(r model.Rule) bool { return r.Name == e.Rule })
	}
	if i < 0 {
		if s.moreRules == nil {
			s.moreRules = from.addPlain(e.At, "")
		}
		s.moreRules.text = "The topic tries " + text.Plural(max(s.rulesTried-maxRules, 1), "more rule")
		return
	}
	rule, fields := sub.Rules[i], s.offer.Fields
	if from != s.root { // After a forward, an action may have edited the copy.
		fields = nil
	}
	l := from.add(e, "%s: rule %s (%s) ", sub.Name, rule.Name, rule.Filter)
	switch {
	case e.Cause == model.RuleTrue && rule.Filter.IsTrue():
		l.text = fmt.Sprintf("%s: rule %s matches everything", sub.Name, rule.Name)
		if rule.Name == model.DefaultRuleName && len(sub.Rules) > 1 {
			l.note = "Adding other rules does not remove it" // SB-TOP-3
		}
	case e.Cause == model.RuleTrue:
		l.text += "matches"
	case e.Cause == model.RuleFalse:
		l.text += "does not match" + ruleNotes(rule, fields, filter.False)
	case e.Cause == model.RuleUnknown:
		l.text += "is unknown, which is no match" + ruleNotes(rule, fields, filter.Unknown)
	default:
		l.text += "fails" + ruleNotes(rule, fields, filter.Error)
		if !sub.DeadLetteringOnFilterEvaluationExceptions {
			l.note = "The error is not recorded (deadLetteringOnFilterEvaluationExceptions is off)" // F-ERR-2
		}
	}
	if e.Cause == model.RuleTrue && rule.Action != nil {
		l.note = fmt.Sprintf("A rule with an action makes a copy of its own (%s)", rule.Action) // SB-TOP-5
	}
}

// ruleNotes says what a rule read, if the message's fields are known.
func ruleNotes(rule model.Rule, fields *filter.Message, result filter.Result) string {
	if fields == nil {
		return ""
	}
	steps := rule.Filter.Explain(fields, rand.NewPCG(0, 0))
	var notes []string
	for _, step := range steps {
		decides := step.Result == result || step.Result == filter.True && len(steps) == 2 // the second: under a NOT
		if steps[0].Result == result && !step.Skipped && decides {
			notes = append(notes, step.Notes...)
		}
	}
	if len(notes) == 0 {
		return ""
	}
	notes = ordered.Distinct(notes)
	return ": " + strings.Join(notes[:min(len(notes), 3)], "; ")
}

// passedOver names the subscriptions that took no copy, if they are few and another one did.
func (s *sendLog) passedOver() remark {
	const most = 3
	var names []string
	for _, sub := range s.tried {
		if len(s.msg.copiesIn[sub]) == 0 && len(s.matches[sub]) == 0 {
			names = append(names, sub.Name)
		}
	}
	if len(names) == 0 || len(names) > most || len(s.matches) == 0 || s.rulesTried > maxRules {
		return remark{}
	}
	return remark{text: text.List(names, "and") + " got no copy, because no rule there matched it."}
}
