package terraform

import (
	"iter"
	"regexp"
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

var null = cty.NullVal(cty.DynamicPseudoType)

func isString(v cty.Value) bool { return v.Type() == cty.String && !v.IsNull() }

func isMapping(v cty.Value) bool {
	return !v.IsNull() && (v.Type().IsObjectType() || v.Type().IsMapType())
}

func isCollection(v cty.Value) bool { return !v.IsNull() && v.CanIterateElements() }

func isEmpty(v cty.Value) bool { return v.IsNull() || isCollection(v) && v.LengthInt() == 0 }

// elements yields a collection's keys and items, and nothing for any other value.
func elements(v cty.Value) iter.Seq2[cty.Value, cty.Value] {
	if !isCollection(v) {
		return func(func(cty.Value, cty.Value) bool) {}
	}
	return v.Elements()
}

// primitiveText gives a string, a number or a boolean as Terraform writes it.
func primitiveText(v cty.Value) (string, bool) {
	if v.IsNull() || !v.Type().IsPrimitiveType() || isHuge(v) && !isString(v) {
		return "", false
	}
	text, _ := convert.Convert(v, cty.String)
	return text.AsString(), true
}

var hugeExponent = regexp.MustCompile(`^[-+]?[\d.]+[eEpP][-+]?\d{5,}$`)

// isHuge reports whether v is or spells a number such as 1e999999999, whose digits would fill the memory.
func isHuge(v cty.Value) bool {
	if isString(v) {
		return hugeExponent.MatchString(v.AsString())
	}
	if v.Type() != cty.Number || v.IsNull() {
		return false
	}
	exponent := v.AsBigFloat().MantExp(nil)
	return max(exponent, -exponent) > 1024
}

// measure spends a step on each part of a value, and returns their number. Values share parts, so one that is quick to
// build can be huge.
func (e *evaluation) measure(v cty.Value) int {
	before := e.work
	e.measureWithin(v, 0)
	return e.work - before
}

func (e *evaluation) measureWithin(v cty.Value, depth int) {
	e.spend(1)
	switch {
	case depth > jsonc.MaxNesting:
		e.fail(e.at, "a value is nested deeper than the limit of %d", jsonc.MaxNesting)
	case isString(v):
		e.spend(len(v.AsString()) / 16)
	case isHuge(v):
		e.fail(e.at, "a number is past the limit of 300 digits")
	}
	for key, item := range elements(v) {
		if isMapping(v) {
			e.spend(len(key.AsString()) / 16)
		}
		e.measureWithin(item, depth+1)
	}
}

func fromJSON(v *jsonc.Value) cty.Value {
	switch v.Kind {
	case jsonc.Null:
		return null
	case jsonc.Bool:
		return cty.BoolVal(v.True())
	case jsonc.Number:
		if n, err := cty.ParseNumberVal(v.Text); err == nil {
			return n
		}
	case jsonc.Array:
		items := make([]cty.Value, len(v.Items))
		for i, item := range v.Items {
			items[i] = fromJSON(item)
		}
		return cty.TupleVal(items)
	case jsonc.Object:
		members := map[string]cty.Value{}
		for key, item := range v.Members() {
			members[key] = fromJSON(item)
		}
		return cty.ObjectVal(members)
	}
	return cty.StringVal(v.Text)
}

// toJSON gives a value with its stand-ins and gaps, as if all of it were written on one line.
func (e *evaluation) toJSON(from cty.Value, line int) *jsonc.Value {
	v := &jsonc.Value{}
	switch text, isPrimitive := primitiveText(from); {
	case isString(from):
		v = e.readable(text)
	case isPrimitive && from.Type() == cty.Bool:
		v = jsonc.Boolean(from.True())
	case isPrimitive:
		v.Kind, v.Text = jsonc.Number, text
	case isMapping(from) || instanceIn(from) != nil:
		v.Kind = jsonc.Object
		for key, item := range elements(from) {
			name := e.readable(key.AsString())
			v.Add(name.Text, e.toJSON(item, line))
			if name.Line = line; !name.Known() {
				v.UnknownKeys = append(v.UnknownKeys, name)
			}
		}
	case isCollection(from):
		v.Kind = jsonc.Array
		for _, item := range elements(from) {
			v.Items = append(v.Items, e.toJSON(item, line))
		}
	}
	e.spend(4 + len(v.Text)/16)
	v.Line = line
	return v
}

// conform gives a variable's value its type and its optional attributes, or reports that it cannot have that type.
// Unlike cty's conversion it lets an unknown stand for any type, so lists and maps stay tuples and objects.
func (e *evaluation) conform(v cty.Value, want cty.Type, defaults *typeexpr.Defaults) (_ cty.Value, ok bool) {
	e.spend(1)
	if defaults == nil {
		defaults = &typeexpr.Defaults{}
	}
	switch {
	case want == cty.DynamicPseudoType || e.whollyUnknown(v) != nil:
		return v, true
	case want.IsPrimitiveType() && isString(v) && e.gapIn(v) != nil:
		return v, true
	case want.IsPrimitiveType():
		converted, err := convert.Convert(v, want)
		return converted, err == nil && (want != cty.Number || !isHuge(converted))
	case v.IsNull():
		return null, true
	case want.IsObjectType():
		return e.conformObject(v, want, defaults)
	}
	v = e.whole(v)
	if !isCollection(v) || isMapping(v) != want.IsMapType() || want.IsTupleType() && v.LengthInt() != want.Length() {
		return v, false
	}
	items, members := []cty.Value{}, map[string]cty.Value{}
	for key, item := range elements(v) {
		if want.IsTupleType() {
			item, ok = e.conform(item, want.TupleElementType(len(items)), defaults.Children[strconv.Itoa(len(items))])
		} else {
			item, ok = e.conform(item, want.ElementType(), defaults.Children[""])
		}
		if !ok {
			return v, false
		}
		if items = append(items, item); want.IsMapType() {
			members[key.AsString()] = item
		}
	}
	switch {
	case want.IsMapType():
		return cty.ObjectVal(members), true
	case want.IsSetType() && len(items) > 0 && cty.CanSetVal(items):
		return cty.SetVal(items), true
	}
	return cty.TupleVal(items), true
}

func (e *evaluation) conformObject(v cty.Value, want cty.Type, defaults *typeexpr.Defaults) (_ cty.Value, ok bool) {
	if !isMapping(v) && instanceIn(v) == nil {
		return v, false
	}
	members := map[string]cty.Value{}
	for _, name := range sortedKeys(want.AttributeTypes()) {
		item, err := e.index(v, cty.StringVal(name))
		if err != nil && !want.AttributeOptional(name) {
			return v, false
		}
		if err != nil || item.IsNull() {
			if item, ok = defaults.DefaultValues[name]; !ok {
				item = null
			}
		}
		if members[name], ok = e.conform(item, want.AttributeType(name), defaults.Children[name]); !ok {
			return v, false
		}
	}
	return cty.ObjectVal(members), true
}
