package showme

import (
	"context"
	"fmt"
	"slices"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/story"
	"example.com/queuelab/sim/study"
)

// Lab returns the show of an attempt at a lab.
func Lab(id string, verdict *exercise.Verdict) (*Show, error) {
	show, err := New("lab-"+id, verdict.Demo)
	if err != nil || verdict.Start == nil {
		return show, err
	}
	start, err := New(id, bank.Demo{Source: verdict.Start})
	if err != nil {
		return nil, err
	}
	show.attempt = &attempt{verdict: verdict, yours: show.Variants[0], start: start.Variants[0]}
	return show, nil
}

// An attempt is a lab's system with the learner's settings, and as it was at the start.
type attempt struct {
	verdict      *exercise.Verdict
	yours, start *model.Scenario
}

// tell says why the attempt misses its goals. If no message is harmed, it follows those that the broken system harmed.
func (a *attempt) tell(ctx context.Context) (*Outcome, error) {
	var missed []string
	for _, goal := range a.verdict.Goals {
		if !goal.Met {
			missed = append(missed, fmt.Sprintf("%q", goal.Label))
		}
	}
	intro := "Your settings meet every goal."
	if len(missed) > 0 {
		intro = "Your settings miss the goal for " + text.List(missed, "and") + "."
	}
	seed := a.yours.Seed
	chapters, err := story.PickMissed(ctx, a.yours, seed)
	if err != nil || len(chapters) > 0 {
		return &Outcome{Intro: intro + " This is why.", Chapters: chapters}, err
	}

	absent, err := a.firstAbsent(ctx)
	if err != nil {
		return nil, err
	}
	if absent.id != "" {
		chapter, err := story.TellCauses(ctx, a.yours, seed, absent.id)
		chapter.Heading = chapter.Message + ": not done in " + absent.entity
		intro += fmt.Sprintf(" %s should be handled in %s, and it is not.", absent.id, absent.entity)
		return &Outcome{Intro: intro, Chapters: []story.Chapter{chapter}}, err
	}

	if len(missed) > 0 {
		intro += " That is a figure of the whole system, so no single message shows it."
	}
	before, err := story.PickMissed(ctx, a.start, seed)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Intro: intro + " At the start, " + harmed(before) + " Here is what happens with your settings."}
	for _, old := range before {
		chapter, err := story.TellCauses(ctx, a.yours, seed, old.Message)
		if err != nil {
			return nil, err
		}
		outcome.Chapters = append(outcome.Chapters, chapter)
	}
	return outcome, nil
}

// harmed says what went wrong with the messages of some chapters.
func harmed(chapters []story.Chapter) string {
	var clauses []string
	for _, chapter := range chapters {
		how := "was too slow"
		if fate := chapter.Stories[0].Fates[0]; fate == story.Expired {
			how = "expired"
		} else if fate.Bad() {
			how = "was " + fate.String()
		}
		clauses = append(clauses, chapter.Message+" "+how)
	}
	return text.List(clauses, "and") + "."
}

// A completion is a message that was completed in an entity.
type completion struct{ id, entity string }

// firstAbsent finds a message that the broken system completes and the attempt does not, in an entity that has a goal.
// Such a message need have no bad fate: a subscription's rules may not select it.
func (a *attempt) firstAbsent(ctx context.Context) (completion, error) {
	before, err := completions(ctx, a.start)
	if err != nil {
		return completion{}, err
	}
	after, err := completions(ctx, a.yours)
	if i := slices.IndexFunc(before, func(c completion) bool { return !slices.Contains(after, c) }); i >= 0 {
		return before[i], err
	}
	return completion{}, err
}

func completions(ctx context.Context, scenario *model.Scenario) (all []completion, err error) {
	_, err = study.Run(ctx, scenario, scenario.Seed, sim.Observe(func(e model.Event) {
		isGoal := func(x model.Expectation) bool { return x.Entity == e.Entity && x.Metric == model.Completed }
		if e.Kind == model.EventComplete && slices.ContainsFunc(scenario.Expect, isGoal) {
			all = append(all, completion{e.Message, e.Entity})
		}
	}))
	return all, err
}
