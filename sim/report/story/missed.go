package story

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/report/internal/ordered"
)

// PickMissed tells why a run misses its scenario's expectations: one message for each cause, and nothing of what else
// goes wrong. It gives no cures, since a cure for one expectation can break another. It returns nothing if all are met,
// or if no one message shows the cause, as with a cost.
func PickMissed(ctx context.Context, scenario *model.Scenario, seed uint64) ([]Chapter, error) {
	readers := readersWithoutCures(scenario, seed)
	found, err := readers[0].findExamples(ctx)
	if err != nil {
		return nil, err
	}
	harms, slow := missesOf(scenario.Expect, readers[0].result, found)
	var refs []messageRef
	for _, o := range slices.SortedFunc(maps.Keys(found.samples), outcome.compare) {
		if harms.include(o) {
			refs = append(refs, found.samples[o]...)
		}
	}
	if len(refs) == 0 && slow.offer == 0 {
		return nil, nil
	}
	followers, err := followAll(ctx, readers, ordered.Distinct(append(slices.Clone(refs), cmp.Or(slow, found.first)))...)
	if err != nil {
		return nil, err
	}
	if slow.offer != 0 { // The slow message shows why there is a backlog.
		refs = slices.DeleteFunc(refs, func(ref messageRef) bool { return followers[0].group(ref).isOnlyLate(scenario.Until) })
	}

	var chapters []Chapter
	causes, clearest := clearestOfEachCause(followers, ordered.Distinct(refs), harms)
	for _, cause := range causes {
		chapter, _ := chapterOf(followers, clearest[cause])
		chapters = append(chapters, chapter)
	}
	if slow.offer == 0 {
		return chapters, nil
	}
	if cause, harmed := followers[0].group(slow).rootCause(harms); !harmed || !slices.Contains(causes, cause) {
		chapter, _ := chapterOf(followers, slow)
		if slow == found.slowest {
			chapter.markSlowest("", false)
		} else {
			chapter.Heading = chapter.Message + ": slow"
		}
		chapters = append(chapters, chapter)
	}
	return chapters, nil
}

// TellCauses is [Tell] for one scenario, without cures.
func TellCauses(ctx context.Context, scenario *model.Scenario, seed uint64, id string) (Chapter, error) {
	followers, err := followAll(ctx, readersWithoutCures(scenario, seed), messageRef{id: id})
	if err != nil {
		return Chapter{}, err
	}
	return ChapterOf(followers...)
}

func readersWithoutCures(scenario *model.Scenario, seed uint64) []*sourceReader {
	readers := readersOf(sourcesOf([]*model.Scenario{scenario}, seed))
	readers[0].follower.run.noCures = true
	return readers
}

// harms are the fates that make a run miss its expectations.
type harms []Fate

func (h harms) include(o outcome) bool { return slices.Contains(h, o.fate) && o != droppedRetry }

// notDone are the fates that keep a message from getting through.
var notDone = harms{Lost, Refused, Expired, DeadLettered, Unmatched, Stuck, Deduplicated}

// raisedBy gives the fates that raise a count.
var raisedBy = map[model.Metric]harms{
	model.SendFailed: {Refused}, model.DuplicatesDropped: {Deduplicated}, model.Unmatched: {Unmatched},
	model.DeadLettered: {DeadLettered}, model.Expired: {Expired}, model.Lost: {Lost}, model.Pending: {Stuck},
	model.OutOfOrder: {OutOfOrder}, model.MisroutedReplies: {Misrouted},
	model.Completed: {RunTwice}, model.Enqueued: {RunTwice}, model.DuplicateRuns: {RunTwice},
	model.Runs: {RunTwice, Redelivered}, model.Deliveries: {Redelivered}, model.LockLost: {Redelivered},
	model.Reruns: {RunTwice, Redelivered}, model.WorkRedone: {RunTwice, Redelivered}, model.Retried: {Redelivered},
}

// missesOf gives the harms behind the expectations that a result misses, and a slow message if it misses one on time.
func missesOf(expect []model.Expectation, result *model.Result, found *examples) (all harms, slow messageRef) {
	for _, e := range expect {
		got, met := e.Check(result)
		isPercentile := slices.Contains([]model.Metric{model.LatencyP50, model.LatencyP95, model.LatencyP99}, e.Metric)
		switch {
		case met:
		case e.Metric == model.WorkRedone: // It is a time, but of no one message.
			all = append(all, raisedBy[e.Metric]...)
		case isPercentile && found.latencyAtOnce.Seconds() > e.Want.Value: // It is typical, where the very slowest may not be.
			slow = found.slowestAtOnce
		case e.Metric.Unit() == model.Seconds && (e.Metric != model.LatencyMax || found.latency.Seconds() > e.Want.Value):
			slow = found.slowest
		case e.Metric.Unit() == model.Seconds || e.Metric.Unit() == model.Count && got.Value < e.Want.Value:
			all = append(all, notDone...)
		default:
			all = append(all, raisedBy[e.Metric]...)
		}
	}
	return all, slow
}

// A rootCause is what two harmed messages must differ in, for both to be worth telling: a problem if one is known, and
// otherwise the outcome.
type rootCause struct {
	problem problemKind
	outcome outcome
}

// clearestOfEachCause returns the causes, worst first, and for each the message with the shortest story.
// A message that only came back does not stand for a cause that does worse to others.
func clearestOfEachCause(followers []*Follower, refs []messageRef, h harms) ([]rootCause, map[rootCause]messageRef) {
	var causes []rootCause
	clearest, steps, doesWorse := map[rootCause]messageRef{}, map[rootCause]int{}, map[rootCause]bool{}
	for _, ref := range refs {
		cause, harmed := followers[0].group(ref).rootCause(h)
		if !harmed {
			continue
		}
		chapter, _ := chapterOf(followers, ref)
		onlyCameBack := chapter.Stories[0].Fates[0] == Redelivered
		if _, seen := clearest[cause]; !seen {
			causes, doesWorse[cause] = append(causes, cause), !onlyCameBack
		} else if chapter.steps() >= steps[cause] || onlyCameBack && doesWorse[cause] {
			continue
		}
		clearest[cause], steps[cause] = ref, chapter.steps()
	}
	return causes, clearest
}

// rootCause gives the cause of the group's worst harm.
func (g *messageGroup) rootCause(h harms) (rootCause, bool) {
	for _, l := range g.told() {
		for _, m := range l.messages {
			i := slices.IndexFunc(m.fates, func(f fateRecord) bool { return h.include(f.outcome) })
			if i < 0 {
				continue
			}
			if f := m.fates[i]; len(f.problems) == 0 && len(f.redelivery.problems) > 0 {
				return rootCause{problem: f.redelivery.problems[0].kind}, true
			}
			return rootCause{outcome: m.fates[i].outcome}, true
		}
	}
	return rootCause{}, false
}

// isOnlyLate reports whether a message is unfinished because it spent nearly all its time in a backlog. A failed
// delivery just before the end of the run is then not the cause.
func (g *messageGroup) isOnlyLate(end time.Duration) bool {
	const nearlyAll = 0.9
	for _, l := range g.told() {
		for _, m := range l.messages {
			if m.worst() == Stuck && m.waited.Seconds() > nearlyAll*(end-m.send.offer.At).Seconds() {
				return true
			}
		}
	}
	return false
}

func (c *Chapter) steps() (count int) {
	for _, part := range c.Stories[0].Parts {
		count += len(part.Steps)
	}
	return count
}
