// Package advice finds the settings of a scenario that Azure allows but that are likely to hurt. It runs nothing.
//
// It works in three steps. A [tracer] follows samples of each producer's messages through the scenario. [demand] works
// out when they reach each entity, and how fast its consumers handle them. The checks in the warn files then compare
// that with locks, times to live and limits.
//
// The estimates leave out what they cannot know, such as the work that lost locks repeat. So they understate the load,
// and a finding that rests on them is not a false alarm. Times of type float64 are seconds.
package advice

import (
	"math"
	"strconv"
	"time"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// MaxFindings is the most findings that [Check] returns.
const MaxFindings = 200

// Finding is one setting that is likely to hurt.
type Finding struct {
	Kind    Kind
	At      Location
	Problem string
	Cures   []model.Cure // any one of them ends it
}

// Location names a place in a scenario file.
type Location struct {
	// Path leads to an entity, a producer, a consumer, a case, a send, a dependency or a fault, as an override's path does.
	Path string
	// Keys are keys below Path. The place is the first of them that the file has, or else the whole map.
	// With no Keys, it is the name at the end of Path.
	Keys []string
}

func at(path string, keys ...string) Location { return Location{path, keys} }

// File tells how the scenario was written. A cure must fit the keys that the file already has.
type File interface {
	HasKey(path, key string) bool
	// IsMap is false for a send that is written as a bare name.
	IsMap(path string) bool
}

// Check lists the findings for a valid scenario. Budget bounds the work; a step is about one sample meeting one rule.
// What the budget does not reach gets no finding.
func Check(scenario *model.Scenario, file File, budget int) []Finding {
	sys := newSystem(scenario, budget)
	a := &adviser{outcomes: trace(sys), file: file}
	a.demand = newDemand(sys)
	a.checkRefusals()
	a.checkCopies()
	a.checkLoops()
	a.checkStuck()
	a.checkThrottling()
	for _, c := range sys.consumers {
		holdCheck{a, c}.run()
		a.checkBackOff(c)
		a.checkSDK(c)
	}
	a.checkDependencies()
	for _, e := range sys.entities {
		loadCheck{a, e}.run()
	}
	a.checkPartitions()
	a.checkIdleDeletion()
	a.checkUnread()
	return a.findings
}

// adviser holds what the checks share.
type adviser struct {
	*demand
	outcomes
	file     File
	findings []Finding
	// throttled says that a service refuses calls. How many messages get in, and when, is then not known.
	throttled [model.NoService + 1]bool
}

func (a *adviser) warn(kind Kind, where Location, problem string, cures ...model.Cure) {
	if len(a.findings) < MaxFindings {
		a.findings = append(a.findings, Finding{kind, where, problem, cures})
	}
}

func cure(advice string, settings ...model.Override) model.Cure {
	return model.Cure{Text: advice, Set: settings}
}

func set(path, key, value string) model.Override {
	return model.Override{Path: path + "." + key, Value: value}
}

func setNumber(path, key string, n int) model.Override { return set(path, key, strconv.Itoa(n)) }

func setTime(path, key string, d time.Duration) model.Override { return set(path, key, exact(d)) }

func durationOf(seconds float64) time.Duration {
	return time.Duration(min(seconds, model.MaxSendTime.Seconds()) * float64(time.Second))
}

// exact writes a setting's time as a scenario would.
func exact(d time.Duration) string { return units.FormatDuration(d) }

// about writes an estimated time, to three figures or the nearest second.
func about(seconds float64) string {
	d, unit := durationOf(seconds), time.Nanosecond
	for unit < time.Second && d >= 1000*unit {
		unit *= 10
	}
	return exact(d.Round(unit))
}

// roundUp is a time above so many seconds, in whole seconds, minutes, hours or days. Past the limit, it is never.
func roundUp(seconds float64) time.Duration {
	d, unit := durationOf(seconds), time.Second
	for _, larger := range []time.Duration{time.Minute, time.Hour, units.Day} {
		if d >= larger {
			unit = larger
		}
	}
	d = d.Truncate(unit) + unit
	if d > model.MaxDuration {
		return model.Never
	}
	return d
}

// whole rounds an estimated count.
func whole(count float64) int64 { return int64(min(math.Round(count), 1e18)) }

func counted(count float64, noun string) string { return text.Plural(whole(count), noun) }
