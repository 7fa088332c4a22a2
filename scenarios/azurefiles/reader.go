package azurefiles

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
	"example.com/queuelab/sim/kit/units"
)

// A template's loops can describe more than a scenario may hold.
const (
	maxEntities  = 25_000  // rules included
	maxTextBytes = 8 << 20 // of names and values
)

// reader reads JSON values as settings, and collects the notes and errors. All the steps of an import share one.
type reader struct {
	file      string          // the one being read
	usedFiles map[string]bool // those that have given the scenario something
	notes     notes
	errors    []string
	served    bool // The entities are for real clients, so nothing is invented.

	entityCount, textBytes int
}

// note tells the user of something that is left out or assumed.
func (rd *reader) note(at location, subject, format string, args ...any) {
	rd.notes.add(at, subject, format, args...)
}

// noteOn is note for a value of the file that is being read.
func (rd *reader) noteOn(v *value, subject, format string, args ...any) {
	rd.note(rd.locate(v), subject, format, args...)
}

func (rd *reader) locate(v *value) location {
	if v == nil {
		return location{file: rd.file}
	}
	return location{rd.file, v.Line}
}

// refuse records an error. Reading goes on, so that the user sees several errors at once.
func (rd *reader) refuse(at location, format string, args ...any) {
	const maxErrors = 10
	if text := at.prefix() + fmt.Sprintf(format, args...); len(rd.errors) < maxErrors && !slices.Contains(rd.errors, text) {
		rd.errors = append(rd.errors, text)
	}
}

func (rd *reader) err() error { return errors.New(strings.Join(rd.errors, "\n")) }

// count adds to the bytes of text that have been read. Past a limit it records an error, and full reports true.
func (rd *reader) count(bytes int) {
	rd.textBytes += bytes
	if rd.full() {
		rd.refuse(location{file: rd.file},
			"the files hold more than the limit of 25,000 entities and rules, or 8 MB of their settings; import a part of them")
	}
}

func (rd *reader) full() bool { return rd.entityCount > maxEntities || rd.textBytes > maxTextBytes }

// markUsed records that a resource is imported, and notes why its deployment might differ.
func (rd *reader) markUsed(r resource, subject string) {
	rd.file, rd.usedFiles[r.file] = r.file, true
	for _, caveat := range r.Caveats {
		rd.note(r.location(), subject, "%s", caveat)
	}
}

// isObject reports whether v is an object. If v is unknown it adds a note, and if it is another value, an error.
func (rd *reader) isObject(v *value, subject, what string) bool {
	switch {
	case v.Is(jsonc.Object):
		if !v.Known() {
			rd.noteOn(v, subject, "%s may differ when deployed: %s", what, whyUnknown(v))
		}
		rd.count(len(v.Keys))
		return !rd.full()
	case whyUnknown(v) != "":
		rd.noteOn(v, subject, "Azure's defaults stand in for %s: %s", what, whyUnknown(v))
	case isSet(v) && (!v.Is(jsonc.Array) || len(v.Items) > 0):
		rd.refuse(rd.locate(v), "%s: %s must be an object, in { }", subject, what)
	}
	return false
}

// readSetting converts a value, if it is set and known, and records it.
func (rd *reader) readSetting(into *settings, subject, key string, v *value, convert converter) {
	if !isSet(v) {
		return
	}
	rd.count(len(v.Text))
	if rd.full() {
		return
	}
	if why := whyUnknown(v); why != "" {
		rd.noteOn(v, subject, "Azure's default stands in for %s: %s", key, why)
		return
	}
	text, err := convert(v)
	if err != nil {
		rd.refuse(rd.locate(v), "%s: %s: %v", subject, key, err)
		return
	}
	if units.HoursReadAsDays(v.Text) {
		rd.noteOn(v, subject, "%s is %s, as .NET reads hours above 23 as days; a day is 1.00:00:00", key, text)
	}
	rd.record(into, subject, setting{key: key, value: text, location: rd.locate(v)})
}

// wholeNumber reads a number, and reports whether it is given and known.
func (rd *reader) wholeNumber(subject string, e entry) (n int, given bool) {
	var found settings
	rd.file = e.file
	rd.readSetting(&found, subject, e.name, e.value, func(v *value) (string, error) {
		n, err := units.ParseInteger(v.Text)
		if err != nil || n > math.MaxInt32 {
			return "", errors.New("it must be a whole number") // It may be an app setting, so its value is not shown.
		}
		return strconv.FormatInt(n, 10), nil
	})
	return found.number(e.name), len(found) > 0
}

// record sets a setting, with a note if that replaces another value.
func (rd *reader) record(into *settings, subject string, given setting) {
	if old := into.find(given.key); old.value != "" && old.value != given.value {
		rd.note(given.location, subject, "%s is %s, which replaces %s from %s",
			given.key, given.value, old.value, strings.TrimSuffix(old.prefix(), ": "))
	}
	into.set(given)
}

// ignoredKey matches what PowerShell makes of countDetails and systemData, and the comments that people write as keys.
var ignoredKey = regexp.MustCompile(`^(countdetail|systemdata|comment|[_/$#])`)

func (rd *reader) noteUnknownKeys(object *value, subject string, known map[string]bool) {
	for key, v := range object.Members() {
		folded := strings.ToLower(key)
		rd.count(len(key))
		if !rd.full() && !known[folded] && !ignoredKey.MatchString(folded) && isSet(v) {
			rd.noteOn(v, subject, "%s is not a setting that import knows, and is left out", clip(key))
		}
	}
}
