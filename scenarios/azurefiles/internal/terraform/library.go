package terraform

import (
	"path"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

// reading says how far a function's result depends on the text of its arguments, and so on what a stand-in hides.
type reading uint8

const (
	noText   reading = iota // It moves values about.
	someText                // It makes text of text. The result has a gap, or else it is unknown.
	allText                 // Any gap makes the result unknown.
)

type libraryFunction struct {
	function.Function
	reads reading
}

// library has the functions that cty has, or that are one call of Go's.
var library = func() map[string]libraryFunction {
	all := map[string]libraryFunction{}
	for reads, functions := range map[reading]map[string]function.Function{
		noText: {
			"chunklist": stdlib.ChunklistFunc, "coalescelist": stdlib.CoalesceListFunc, "compact": stdlib.CompactFunc,
			"distinct": stdlib.DistinctFunc, "element": stdlib.ElementFunc, "flatten": stdlib.FlattenFunc, "keys": stdlib.KeysFunc,
			"reverse": stdlib.ReverseListFunc, "setproduct": stdlib.SetProductFunc, "setunion": stdlib.SetUnionFunc,
			"slice": stdlib.SliceFunc, "sort": stdlib.SortFunc, "values": stdlib.ValuesFunc, "zipmap": stdlib.ZipmapFunc,
			"tolist": stdlib.MakeToFunc(cty.List(cty.DynamicPseudoType)), "tomap": stdlib.MakeToFunc(cty.Map(cty.DynamicPseudoType)),
			"toset": stdlib.MakeToFunc(cty.Set(cty.DynamicPseudoType)), "tostring": stdlib.MakeToFunc(cty.String),
		},
		someText: {
			"chomp": stdlib.ChompFunc, "format": stdlib.FormatFunc, "formatlist": stdlib.FormatListFunc, "join": stdlib.JoinFunc,
			"jsonencode": stdlib.JSONEncodeFunc, "lower": stdlib.LowerFunc, "replace": replaceFunc, "split": stdlib.SplitFunc,
			"substr": stdlib.SubstrFunc, "title": stdlib.TitleFunc, "trim": stdlib.TrimFunc, "trimprefix": stdlib.TrimPrefixFunc,
			"trimspace": stdlib.TrimSpaceFunc, "trimsuffix": stdlib.TrimSuffixFunc, "upper": stdlib.UpperFunc,
			"basename": ofStrings(1, cty.String, func(a []string) cty.Value { return cty.StringVal(path.Base(a[0])) }),
		},
		allText: {
			"abs": stdlib.AbsoluteFunc, "ceil": stdlib.CeilFunc, "contains": stdlib.ContainsFunc, "csvdecode": stdlib.CSVDecodeFunc,
			"floor": stdlib.FloorFunc, "max": stdlib.MaxFunc, "min": stdlib.MinFunc, "parseint": stdlib.ParseIntFunc,
			"pow": stdlib.PowFunc, "range": stdlib.RangeFunc, "regex": stdlib.RegexFunc, "regexall": stdlib.RegexAllFunc,
			"setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc, "signum": stdlib.SignumFunc,
			"tobool": stdlib.MakeToFunc(cty.Bool), "tonumber": stdlib.MakeToFunc(cty.Number),
			"startswith": textTest(strings.HasPrefix), "endswith": textTest(strings.HasSuffix),
			"strcontains": textTest(strings.Contains),
		},
	} {
		for name, f := range functions {
			all[name] = libraryFunction{f, reads}
		}
	}
	return all
}()

func ofStrings(count int, result cty.Type, compute func([]string) cty.Value) function.Function {
	return function.New(&function.Spec{
		Params: slices.Repeat([]function.Parameter{{Type: cty.String}}, count),
		Type:   function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			texts := make([]string, count)
			for i, arg := range args {
				texts[i] = arg.AsString()
			}
			return compute(texts), nil
		},
	})
}

func textTest(test func(text, part string) bool) function.Function {
	return ofStrings(2, cty.Bool, func(a []string) cty.Value { return cty.BoolVal(test(a[0], a[1])) })
}

// replaceFunc takes a pattern between slashes as a regular expression.
var replaceFunc = function.New(&function.Spec{
	Params: stdlib.ReplaceFunc.Params(),
	Type:   function.StaticReturnType(cty.String),
	Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
		if old := args[1].AsString(); len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
			return stdlib.RegexReplace(args[0], cty.StringVal(old[1:len(old)-1]), args[2])
		}
		return stdlib.Replace(args[0], args[1], args[2])
	},
})
