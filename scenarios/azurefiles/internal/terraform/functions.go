package terraform

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// ownFunction is one that cty lacks, or that must know of instances and unknowns. It reports whether it takes the arguments.
type ownFunction func(args []cty.Value) (cty.Value, bool)

func (s scope) ownFunction(name string) ownFunction {
	switch name {
	case "lookup":
		return s.lookup
	case "merge":
		return s.merge
	case "concat":
		return s.concat
	case "coalesce":
		return coalesce
	case "index":
		return s.position
	case "templatefile":
		return s.templateFile
	case "length":
		return ofOne(s.length)
	case "one":
		return ofOne(one)
	case "nonsensitive":
		return ofOne(func(v cty.Value) (cty.Value, bool) { return v, true })
	case "alltrue":
		return ofOne(s.fold(cty.True, stdlib.And))
	case "anytrue":
		return ofOne(s.fold(cty.False, stdlib.Or))
	case "sum":
		return ofOne(s.fold(cty.Zero, stdlib.Add))
	case "file":
		return ofOne(s.file)
	case "jsondecode":
		return ofOne(s.decodeJSON)
	case "yamldecode":
		return ofOne(s.decodeYAML)
	}
	return nil
}

func ofOne(f func(cty.Value) (cty.Value, bool)) ownFunction {
	return func(args []cty.Value) (cty.Value, bool) {
		if len(args) != 1 {
			return null, false
		}
		return f(args[0])
	}
}

func (s scope) lookup(args []cty.Value) (cty.Value, bool) {
	if len(args) < 2 || len(args) > 3 || args[0].IsNull() {
		return null, false
	}
	if v, err := s.index(args[0], args[1]); err == nil {
		return v, true
	}
	return args[len(args)-1], len(args) == 3 && isMapping(s.whole(args[0]))
}

// known drops the arguments that are wholly unknown, with a note, so that they do not hide the others.
func (s scope) known(name string, args []cty.Value) []cty.Value {
	kept := slices.DeleteFunc(slices.Clone(args), func(v cty.Value) bool { return s.whollyUnknown(v) != nil })
	if !slices.ContainsFunc(kept, func(v cty.Value) bool { return !isEmpty(v) }) {
		return args
	}
	for _, arg := range args {
		if gap := s.whollyUnknown(arg); gap != nil {
			s.note(s.at, "", "an argument of "+name+"() is unknown, so it is taken as empty: "+gap.Why)
		}
	}
	return kept
}

func (s scope) merge(args []cty.Value) (cty.Value, bool) {
	members := map[string]cty.Value{}
	for _, arg := range s.known("merge", args) {
		if arg = s.built(s.whole(arg)); isMapping(arg) {
			maps.Copy(members, arg.AsValueMap())
		} else if !arg.IsNull() {
			return null, false
		}
	}
	return cty.ObjectVal(members), true
}

func (s scope) concat(args []cty.Value) (cty.Value, bool) {
	var items []cty.Value
	for _, arg := range s.known("concat", args) {
		if !isCollection(arg) || isMapping(arg) {
			return null, false
		}
		items = append(items, s.built(arg).AsValueSlice()...)
	}
	return cty.TupleVal(items), true
}

// coalesce differs from cty's: it passes over "" too.
func coalesce(args []cty.Value) (cty.Value, bool) {
	for _, arg := range args {
		if !arg.IsNull() && (!isString(arg) || arg.AsString() != "") {
			return arg, true
		}
	}
	return null, false
}

func (s scope) position(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !isCollection(args[0]) {
		return null, false
	}
	i := slices.IndexFunc(s.built(args[0]).AsValueSlice(), args[1].RawEquals)
	return cty.NumberIntVal(int64(i)), i >= 0
}

func (s scope) length(v cty.Value) (cty.Value, bool) {
	if v = s.whole(v); isCollection(v) {
		return cty.NumberIntVal(int64(v.LengthInt())), true
	}
	if !isString(v) || s.gapIn(v) != nil {
		return null, false
	}
	n, err := stdlib.Strlen(v)
	return n, err == nil
}

func one(v cty.Value) (cty.Value, bool) {
	if !isCollection(v) || v.LengthInt() > 1 {
		return null, false
	}
	return append(v.AsValueSlice(), null)[0], true
}

func (s scope) fold(start cty.Value, join func(a, b cty.Value) (cty.Value, error)) func(cty.Value) (cty.Value, bool) {
	return func(list cty.Value) (cty.Value, bool) {
		v := start
		for _, item := range elements(list) {
			item, ok := s.conform(item, start.Type(), nil)
			if !ok || item.Type() != start.Type() || item.IsNull() {
				return null, false
			}
			var err error
			if v, err = join(v, item); err != nil {
				return null, false
			}
		}
		return v, isCollection(list)
	}
}
