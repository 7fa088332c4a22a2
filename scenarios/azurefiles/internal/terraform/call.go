package terraform

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
)

func (s scope) call(x *hclsyntax.FunctionCallExpr) (cty.Value, error) {
	switch {
	case x.Name == "try" || x.Name == "can" && len(x.Args) == 1:
		return s.attempt(x)
	case x.Name == "sensitive":
		return s.unknown(s.path+s.at.String(), "sensitive", "what sensitive() holds is never read"), nil
	}
	return s.combine(func(args []cty.Value) (cty.Value, error) {
		if x.ExpandFinal {
			last := args[len(args)-1]
			if gap := s.whollyUnknown(last); gap != nil {
				return s.derived(gap, "", args...), nil
			}
			if !isCollection(last) {
				return null, s.badArguments(x.Name)
			}
			args = append(args[:len(args)-1], last.AsValueSlice()...)
		}
		v, err := s.apply(x.Name, args)
		if err == nil {
			return v, nil
		}
		if gap := s.gapIn(args...); gap != nil { // The real value may well have done.
			return s.derived(gap, "", args...), nil
		}
		return null, err
	}, x.Args...)
}

// attempt is try() and can().
func (s scope) attempt(x *hclsyntax.FunctionCallExpr) (cty.Value, error) {
	for _, arg := range x.Args {
		switch v, err := s.evaluate(arg); {
		case x.Name == "can" && s.whollyUnknown(v) != nil:
			return s.derived(s.whollyUnknown(v), "", v), nil
		case x.Name == "can":
			return cty.BoolVal(err == nil), nil
		case err == nil:
			return v, nil
		}
	}
	return null, errorAt(s.at, "every argument of try() has an error")
}

func (e *evaluation) badArguments(name string) error {
	return errorAt(e.at, "%s() does not take these arguments", name)
}

func (s scope) apply(name string, args []cty.Value) (cty.Value, error) {
	if own := s.ownFunction(name); own != nil {
		if v, ok := own(args); ok {
			return v, nil
		}
		return null, s.badArguments(name)
	}
	f, known := library[name]
	if !known { // Not an error, or try() would hide it.
		standIn := name[strings.LastIndex(name, ":")+1:]
		gap := s.unknown(name+"()", standIn, "import does not work out %s()", clip(name))
		return s.derived(s.whollyUnknown(gap), "", args...), nil
	}
	if len(args) == 1 && strings.HasPrefix(name, "to") && s.whollyUnknown(args[0]) != nil { // It only changes the type.
		return args[0], nil
	}
	s.spendOnCall(name, args)
	gap := s.gapIn(args...)
	if gap != nil && f.reads == allText {
		return s.derived(gap, "", args...), nil
	}
	call := &hclsyntax.FunctionCallExpr{Name: name}
	for _, arg := range args {
		call.Args = append(call.Args, literal(arg))
	}
	v, faults := call.Value(&hcl.EvalContext{Functions: map[string]function.Function{name: f.Function}})
	if faults.HasErrors() || !v.IsWhollyKnown() {
		return null, s.badArguments(name)
	}
	s.measure(v)
	if gap != nil && f.reads == someText && (s.gapIn(v) == nil || isCollection(v) && s.whollyUnknown(args[len(args)-1]) != nil) {
		return s.derived(gap, "", args...), nil
	}
	return v, nil
}

var wideVerb = regexp.MustCompile(`%[^a-zA-Z%]*\d{4}`)

// spendOnCall pays beforehand for a function whose result or work can be far larger than its arguments.
func (e *evaluation) spendOnCall(name string, args []cty.Value) {
	size, product, longest := 0, 1, 0
	for _, arg := range args {
		steps := e.measure(arg)
		size += steps
		if isCollection(arg) {
			longest = max(longest, arg.LengthInt())
			product = min(product*arg.LengthInt(), maxWork)
		}
	}
	if slices.ContainsFunc(args, isHuge) && (name == "format" || library[name].reads == allText) {
		e.fail(e.at, "a number is past the limit of 300 digits")
	}
	first, _ := primitiveText(append(args, null)[0])
	switch name {
	case "setproduct":
		e.spend(product * len(args))
	case "join":
		e.spend(longest * len(first) / 16)
	case "replace", "regex", "regexall":
		for _, arg := range args[min(1, len(args)):] {
			text, _ := primitiveText(arg)
			e.spend(len(first) * len(text) / 16)
		}
	case "format", "formatlist":
		if wideVerb.MatchString(first) {
			e.fail(e.at, "a width in %s() is past the limit of 999", name)
		}
		e.spend((size + 64*max(longest, 1)) * strings.Count(first, "%") / 4)
		e.spend(longest * len(first) / 16)
	}
	e.spend(longest * longest / 200) // cty compares the types of a tuple's items in pairs.
	if name == "distinct" {
		e.spend(longest * size / 4)
	}
}
