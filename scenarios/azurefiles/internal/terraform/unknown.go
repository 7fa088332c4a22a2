package terraform

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// An unknown value is a string of one character of Unicode's last private plane, whose number leads to its gap. So it
// keeps its place through templates, string functions, sets and keys. With cty's own unknowns "orders-${var.env}" would
// lose its text, and with its marks one such key would make every value of a map unknown.
const (
	firstUnknown = 0x100000
	maxUnknowns  = 65_000
)

// unknowns holds the gaps of one evaluation.
type unknowns struct {
	gaps     []jsonc.Gap
	bySource map[string]cty.Value
	uses     map[string]int // of each stand-in
}

// unknown returns the value that stands for a source. Sources that differ get stand-ins that differ, so that two entities
// never become one.
func (e *evaluation) unknown(source, standIn, why string, args ...any) cty.Value {
	if v, ok := e.bySource[source]; ok {
		return v
	}
	if len(e.gaps) == maxUnknowns {
		e.fail(e.at, "more than the limit of 65,000 values are unknown; give the variables values in a .tfvars file")
	}
	if e.uses == nil {
		e.bySource, e.uses = map[string]cty.Value{}, map[string]int{}
	}
	standIn = clip(standIn)
	if e.uses[standIn]++; e.uses[standIn] > 1 {
		standIn += strconv.Itoa(e.uses[standIn])
	}
	e.bySource[source] = cty.StringVal(string(rune(firstUnknown + len(e.gaps))))
	e.gaps = append(e.gaps, jsonc.Gap{StandIn: standIn, Why: fmt.Sprintf(why, args...)})
	return e.bySource[source]
}

// derived is the unknown result of an operation on operands that have a gap. A part, such as a key, extends the stand-in.
func (e *evaluation) derived(gap *jsonc.Gap, part string, operands ...cty.Value) cty.Value {
	source := e.at.String()
	if part != "" { // The same part of the same value is the same wherever it is read.
		source = part
	}
	key := e.identity([]byte(source), cty.TupleVal(operands))
	return e.unknown(string(key), strings.TrimSuffix(gap.StandIn+"-"+e.readable(part).Text, "-"), "%s", gap.Why)
}

// identity appends what tells a value from others.
func (e *evaluation) identity(key []byte, v cty.Value) []byte {
	text, _ := primitiveText(v)
	if i := instanceIn(v); i != nil {
		text = i.path
	}
	e.spend(1 + len(text)/16)
	key = append(append(key, 0), text...)
	for name, item := range elements(v) {
		key = e.identity(e.identity(key, name), item)
	}
	return key
}

func (u *unknowns) gapAt(r rune) *jsonc.Gap {
	if i := int(r) - firstUnknown; 0 <= i && i < len(u.gaps) {
		return &u.gaps[i]
	}
	return nil
}

// whollyUnknown returns the gap of a value of which nothing is known, not even its type.
func (u *unknowns) whollyUnknown(v cty.Value) *jsonc.Gap {
	if !isString(v) {
		return nil
	}
	if r, size := utf8.DecodeRuneInString(v.AsString()); size == len(v.AsString()) {
		return u.gapAt(r)
	}
	return nil
}

// gapIn returns the first gap within the values, at any depth.
func (e *evaluation) gapIn(values ...cty.Value) *jsonc.Gap {
	for _, v := range values {
		e.spend(1)
		if isString(v) {
			e.spend(len(v.AsString()) / 16)
			for _, r := range v.AsString() {
				if gap := e.gapAt(r); gap != nil {
					return gap
				}
			}
		}
		for key, item := range elements(v) {
			if gap := e.gapIn(key, item); gap != nil {
				return gap
			}
		}
	}
	return nil
}

// readable puts the stand-ins into a text.
func (u *unknowns) readable(text string) *jsonc.Value {
	const maxGaps = 8
	v, written := jsonc.Text(""), strings.Builder{}
	for _, r := range text {
		gap := u.gapAt(r)
		if gap == nil {
			written.WriteRune(r)
			continue
		}
		written.WriteString(gap.StandIn)
		if len(v.Gaps) < maxGaps && !slices.Contains(v.Gaps, *gap) {
			v.Gaps = append(v.Gaps, *gap)
		}
	}
	v.Text = written.String()
	return v
}

// unknownName makes an unknown of a name that has its stand-ins already. Equal names stay equal.
func (e *evaluation) unknownName(name, why string) string {
	v := e.unknown("name "+name, "", "%s", why)
	e.whollyUnknown(v).StandIn = name
	return v.AsString()
}
