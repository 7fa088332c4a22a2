package sandbox

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

type key = scenarios.Key

func findKey(keys []key, name string) (key, bool) {
	same := func(other string) bool { return suggest.Fold(other) == suggest.Fold(name) }
	for _, k := range keys {
		if same(k.Name) || slices.ContainsFunc(k.Aliases, same) {
			return k, true
		}
	}
	return key{}, false
}

func keyNames(keys []key) (names []string) {
	for _, k := range keys {
		names = append(names, k.Name)
	}
	return names
}

func takesTime(k key) bool { return slices.Contains(k.Values, "30s") }
func takesBool(k key) bool { return slices.Contains(k.Values, "true") }

func exampleValue(k key) string {
	switch {
	case takesTime(k):
		return "30s"
	case k.Whole:
		return cmp.Or(k.Default, "3")
	case len(k.Values) > 0:
		return k.Values[0]
	}
	return cmp.Or(k.Default, "VALUE")
}

var (
	propertyPrefix = regexp.MustCompile(`(?i)^(user|properties|applicationProperties)\.(.)`)
	shortClock     = regexp.MustCompile(`^(\d+):(\d\d)$`)
)

// readSettings gives each setting its key's own spelling.
func (st *step) readSettings(settings []setting) error {
	n := len(st.args)
	if n >= 2 && st.args[n-2].is("as") && !st.verb.takesText && st.Entity("as") == nil {
		settings, st.args = append(settings, setting{key: "as", word: st.args[n-1]}), st.args[:n-2]
	}
	keys := st.verb.keysFor(st.world, st.args)
	for _, s := range settings {
		k, known := findKey(keys, s.key)
		switch unscoped := strings.TrimPrefix(s.key, "correlation."); {
		case known:
			s.key = k.Name
		case !st.verb.takesProperties && unscoped == s.key:
			return st.unknownKey(s.key, keys)
		case propertyPrefix.MatchString(unscoped):
			s.key, s.property = propertyPrefix.ReplaceAllString(unscoped, "$2"), true
		case nearKey(unscoped, keys) != "":
			return mistake("There is no key %s. Did you mean %s? For an application property of that name, write user.%s.",
				s.key, nearKey(unscoped, keys), unscoped)
		default:
			s.key, s.property = unscoped, true
		}
		switch {
		case s.property && !st.verb.takesProperties && st.verb.name != "create subscription":
			return st.unknownKey(s.key, keys)
		case s.text == "" && !s.quoted:
			return mistake("%s has no value. Write it as %[1]s=%s.", s.key, exampleValue(k))
		case takesTime(k) && shortClock.MatchString(s.text):
			return ambiguousTime(s.text)
		case slices.ContainsFunc(st.settings, func(o setting) bool { return o.property == s.property && strings.EqualFold(o.key, s.key) }):
			return mistake("%s is given twice. Keep one.", s.key)
		}
		st.settings = append(st.settings, s)
	}
	return st.checkClientName()
}

// ambiguousTime refuses 1:30, which the sandbox's clock writes for 90 seconds and .NET for 90 minutes.
func ambiguousTime(time string) error {
	return mistake("%s could be minutes and seconds, or hours and minutes. Write it as %s or %s.",
		time, shortClock.ReplaceAllString(time, "${1}m${2}s"), shortClock.ReplaceAllString(time, "${1}h${2}m"))
}

// nearKey finds a key that a name is very likely a slip for. It is stricter than [suggest.Closest], since a name such as
// amount or type is a good one for an application property.
func nearKey(name string, keys []key) string {
	name = suggest.Fold(name)
	for _, k := range keys {
		if len(k.Name) >= 6 && len(name) < 40 && levenshtein.ComputeDistance(name, suggest.Fold(k.Name)) <= min(len(k.Name)/4, 2) {
			return k.Name
		}
	}
	return ""
}

func (st *step) unknownKey(name string, keys []key) error {
	if k, found := findKey(notSimulated(), name); found {
		return cannot("The sandbox does not simulate %s.", k.Name)
	}
	var others []string
	for _, v := range verbs() {
		if k, found := findKey(v.keys, name); found && v != st.verb && v.name != "update" {
			name, others = k.Name, append(others, v.name)
		}
	}
	switch closest := suggest.Closest(name, keyNames(keys)); {
	case len(others) > 0 && len(others) <= 3:
		return mistake("%s is not a key here. It is a key of %s.", name, text.List(others, "and"))
	case closest != "":
		return mistake("There is no key %s. Did you mean %s?", name, closest)
	case st.verb.name == "create subscription":
		return mistake("There is no key %s here. For a correlation filter on that property, write correlation.%[1]s.", name)
	}
	return mistake("There is no key %s here. For the keys, type help %s.", name, st.verb.name)
}

// value returns the text of one of the verb's keys.
func (st *step) value(key string) (text string, given bool) {
	for _, s := range st.settings {
		if s.key == key && !s.property {
			return s.text, true
		}
	}
	return "", false
}

func (st *step) has(key string) bool {
	_, given := st.value(key)
	return given
}

func (st *step) text(key string) string {
	text, _ := st.value(key)
	return text
}

// decode reads a key's value, or returns the default. It keeps a fault in st.err.
func decode[T any](st *step, key string, t yf.Type[T], otherwise T) T {
	text, given := st.value(key)
	if !given {
		return otherwise
	}
	var d yf.Decoder
	value := t.Decode(&d, yf.NewText(text))
	if faults := d.Diagnostics(); len(faults) > 0 && st.err == nil {
		st.err = mistake("%s: %s", key, endSentence(faults[0].Message))
	}
	return value
}

func (st *step) flag(key string) bool { return decode(st, key, yf.Bool(), false) }

func (st *step) number(key string, otherwise, low, high int) int {
	return decode(st, key, yf.Int(low, high), otherwise)
}

// sequenceNumber takes all 64 bits, since a partition is in the top ones (SB-ORD-2).
func (st *step) sequenceNumber(otherwise int64) int64 {
	return decode(st, sequenceKey.Name, yf.Scalar("a whole number", nil, func(s string) (int64, error) {
		n, err := units.ParseInteger(s)
		if err == nil && n < 1 {
			err = mistake("a sequence number is 1 or more")
		}
		return n, err
	}), otherwise)
}

func (st *step) duration(key string, otherwise time.Duration) time.Duration {
	return decode(st, key, yf.Scalar("a time", nil, parseTime), otherwise)
}

func parseTime(s string) (time.Duration, error) {
	d, err := units.ParseDuration(s)
	if err == nil && d > model.MaxDuration {
		err = mistake("the sandbox takes a time of %s at most", units.FormatDuration(model.MaxDuration))
	}
	return d, err
}

func parseNumber(what, s string, low, high int) (int, error) {
	n, err := units.ParseInteger(s)
	if err != nil || n < int64(low) || n > int64(high) {
		return 0, mistake("%s takes a number from %d to %s, not %s.", what, low, text.Count(high), quote(s))
	}
	return int(n), nil
}

// among returns the settings that have one of these keys.
func (st *step) among(keys []key) (found []setting) {
	for _, s := range st.settings {
		if !s.property && slices.ContainsFunc(keys, func(k key) bool { return k.Name == s.key }) {
			found = append(found, s)
		}
	}
	return found
}

// mapOf writes settings as the map that a scenario would have. A later one replaces an earlier.
func mapOf(settings []setting) *yf.Node {
	n := &yf.Node{Kind: yf.MapKind}
	for _, s := range settings {
		n = n.With(s.key, yf.NewText(s.text))
	}
	return n
}

var (
	wholeNumber   = regexp.MustCompile(`^-?(0|[1-9]\d{0,17})$`)
	decimalNumber = regexp.MustCompile(`^-?\d{1,15}\.\d+$`)
)

// propertyValue types a value as a scenario does: 2 is a number, and "2" is text.
func propertyValue(w word) filter.Value {
	switch {
	case w.quoted:
	case w.is("true", "false"):
		return filter.Bool(w.is("true"))
	case wholeNumber.MatchString(w.text):
		n, _ := units.ParseInteger(w.text)
		return filter.Int(n)
	case decimalNumber.MatchString(w.text):
		n, _ := units.ParseNumber(w.text)
		return filter.Double(n)
	}
	return filter.String(w.text)
}

// properties returns the application properties that the command gives.
func (st *step) properties() (all []filter.Property) {
	for _, s := range st.settings {
		if s.property {
			all = append(all, filter.Property{Name: s.key, Value: propertyValue(s.word)})
		}
	}
	return all
}

// fields returns the system and application properties that the command gives, and reports whether there are any.
func (st *step) fields() (m filter.Message, hasAny bool) {
	m.User = st.properties()
	hasAny = len(m.User) > 0
	for field := range filter.FieldCount {
		if value, given := st.value(scenarios.SystemKey(field)); given {
			m.System[field], hasAny = filter.String(value), true
		}
	}
	return m, hasAny
}

// readPart reads settings with one of the loader's functions. If one alone has the fault, the error names its key.
func readPart[T any](settings []setting, read func(*yf.Node) (T, error)) (T, error) {
	value, err := read(mapOf(settings))
	if err == nil {
		return value, nil
	}
	problem := err.Error()
	for _, s := range settings {
		if _, alone := read(mapOf([]setting{s})); alone != nil && alone.Error() == err.Error() && !strings.Contains(problem, s.key) {
			if strings.Contains(problem, " is out of range") {
				problem = s.key + "=" + problem
			} else {
				problem = s.key + ": " + problem
			}
			break
		}
	}
	return value, loaderError(problem)
}

var scenarioSetting = regexp.MustCompile(`set tier: premium`)

// loaderError tells a value that Azure would refuse, for which the loader cites a rule, from one that cannot be read.
func loaderError(problem string) error {
	plain := endSentence(scenarioSetting.ReplaceAllString(withoutRules(problem), "add tier=premium"))
	if ruleID.MatchString(problem) {
		return cannot("Azure rejects this: %s", plain)
	}
	return mistake("%s", plain)
}
