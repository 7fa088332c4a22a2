package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// checkBurst warns of sends that come faster than their retries can get them in, and reports whether it did.
func (t throttleCheck) checkBurst(p period) bool {
	const noticeable = 0.01
	var bursts []calls
	for _, c := range t.calls {
		if c.sender == nil || c.sender.producer == nil {
			continue
		}
		// A send that waits in its producer uses up no retries.
		count, producer := c.At(p.to)-c.Before(p.from), c.sender.producer
		maxInFlight := float64(producer.MaxConcurrentSends) * float64(producer.BatchSize)
		if count > 0 && (maxInFlight == 0 || maxInFlight >= count) {
			bursts = append(bursts, c)
		}
	}
	failed := t.failedSends(bursts, p)
	if failed < max(1, noticeable*p.sends) {
		return false
	}
	cures := []model.Cure{t.paceSends(bursts, p)}
	if t.service == model.ServiceBus {
		cures = append(cures, t.usePremium(func(n model.Namespace) bool {
			larger := t
			// Half is left for the deliveries, and for retries that come together.
			larger.share = func(c cost) float64 { return 2 * n.Share(c.Load) }
			return larger.failedSends(bursts, p) == 0
		}))
	}
	cures = slices.DeleteFunc(cures, func(c model.Cure) bool { return c.Set == nil })
	if len(cures) == 0 {
		cures = append(cures, cure("spread the sends over a longer time"))
	}
	needs, allows := t.describe(p.sending)
	when, first := "at once", bursts[0].sender
	if p.to > p.from {
		when = "within " + about(p.to-p.from)
	}
	problem := fmt.Sprintf("%s %s need %s, and %s; a throttled send is tried %s, so about %s fail", counted(p.sends, "send"), when,
		needs, allows, text.Times(1+first.producer.RetryOn(t.service).MaxRetries), text.Count(whole(failed)))
	t.warn(ThrottledBurst, first.at("count", "rate", "every", "stages", "times", "replay"), problem, cures...)
	return true
}

// paceSends is the cure that holds producers to a rate at which the sends and their deliveries fit the limit.
func (t throttleCheck) paceSends(bursts []calls, p period) (fix model.Cure) {
	rest := t.across(p.from, math.Inf(1))
	rate := model.ScaleUpAt * rest.sends / t.share(rest.all) / float64(len(bursts))
	for _, c := range bursts {
		producer := c.sender.producer
		switch inFlight := rate * c.entity.latency.Seconds() / float64(producer.BatchSize); {
		case inFlight >= 1:
			fix.Text = "limit the sends that await an answer"
			fix.Set = append(fix.Set, setNumber(c.sender.path, "maxConcurrentSends", int(inFlight)))
		case !producer.isPaced() && producer.Times == nil:
			every := durationOf(1/rate).Truncate(time.Millisecond) + time.Millisecond
			fix.Text = "send one every " + exact(every)
			fix.Set = append(fix.Set, setTime(c.sender.path, "every", every))
		default:
			return model.Cure{}
		}
	}
	return fix
}

// attempt is the next try of a group of sends.
type attempt struct {
	at, sends float64
	burst     int
	retries   int
	slept     bool // it has waited because its client was told that the server is busy (SB-RETRY-3)
}

// failedSends estimates the sends that are throttled on every try, by following groups of them through their retries.
// It gives them the whole of the limit, so it understates.
func (t throttleCheck) failedSends(bursts []calls, p period) (failed float64) {
	const maxGroups = 500
	var due []attempt
	for i, c := range bursts {
		before, groups := c.Before(p.from), max(1, maxGroups/len(bursts))
		each := (c.At(p.to) - before) / float64(groups)
		for j := range groups {
			due = append(due, attempt{at: c.Reaches(before + (float64(j)+0.5)*each), sends: each, burst: i})
		}
	}
	latestFirst := func(x, y attempt) int { return cmp.Compare(y.at, x.at) }
	slices.SortStableFunc(due, latestFirst)
	schedule := func(next attempt) {
		i, _ := slices.BinarySearchFunc(due, next, latestFirst)
		due = slices.Insert(due, i, next)
	}
	second, spent := -1.0, 0.0
	sleep, busyUntil, jitter := model.BusySleep.Seconds(), make([]float64, len(bursts)), engine.NewStream(0, "retries")
	for n := uint64(0); len(due) > 0 && due[len(due)-1].at < t.until; n++ {
		try := due[len(due)-1]
		due = due[:len(due)-1]
		c := bursts[try.burst]
		producer, latency := c.sender.producer, c.entity.latency.Seconds()
		if end := busyUntil[try.burst]; !try.slept && try.at < end && try.at >= end-sleep {
			try.at, try.slept = try.at+sleep, true
			schedule(try)
			continue
		}
		if now := math.Floor(try.at + latency/2); now != second {
			second, spent = now, 0
		}
		batch := min(float64(producer.BatchSize), max(1, float64(model.MaxStandardMessage)/c.each.BytesIn))
		share := min(t.share(c.each), 1/batch)
		passed := min(try.sends, max(0, 1-spent)/share)
		spent, try.sends = spent+passed*share, try.sends-passed
		if try.sends < 1e-6 {
			continue
		}
		if t.service == model.ServiceBus && producer.Language == model.DotNet && try.at >= busyUntil[try.burst] {
			busyUntil[try.burst] = try.at + latency + sleep
		}
		if retry := producer.RetryOn(t.service); try.retries < retry.MaxRetries && (retry.MaxDelay > 0 || t.service == model.Storage) {
			try.retries++
			try.at, try.slept = try.at+latency+producer.RetryWait(t.service, try.retries, jitter.Draw(n, 0)).Seconds(), false
			schedule(try)
		} else {
			failed += try.sends
		}
	}
	return failed
}
