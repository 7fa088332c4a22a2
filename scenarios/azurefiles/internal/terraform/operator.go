package terraform

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// operate has HCL apply an operator to operands that are known.
func (s scope) operate(operation hclsyntax.Expression, operands ...cty.Value) (cty.Value, error) {
	if gap := s.gapIn(operands...); gap != nil {
		return s.derived(gap, "", operands...), nil
	}
	v, err := s.checked(operation.Value(nil))
	return s.built(v), err
}

func (s scope) binary(x *hclsyntax.BinaryOpExpr) (cty.Value, error) {
	left, leftErr := s.evaluate(x.LHS)
	isLogical, decisive := x.Op == hclsyntax.OpLogicalAnd || x.Op == hclsyntax.OpLogicalOr, cty.BoolVal(x.Op == hclsyntax.OpLogicalOr)
	if leftErr != nil || isLogical && left.RawEquals(decisive) {
		return left, leftErr
	}
	right, err := s.evaluate(x.RHS)
	if err != nil || isLogical && right.RawEquals(decisive) {
		return right, err
	}
	operands := []cty.Value{left, right}
	isEquality := x.Op == hclsyntax.OpEqual || x.Op == hclsyntax.OpNotEqual
	if !isEquality && slices.ContainsFunc(operands, isHuge) {
		s.fail(s.at, "a number is past the limit of 300 digits")
	}
	// A value that is known in part is neither null nor empty.
	if isEquality && s.whollyUnknown(left) == nil && s.whollyUnknown(right) == nil && slices.ContainsFunc(operands, isBlank) {
		operands = nil
	}
	return s.operate(&hclsyntax.BinaryOpExpr{LHS: literal(left), Op: x.Op, RHS: literal(right)}, operands...)
}

func isBlank(v cty.Value) bool { return isEmpty(v) || isString(v) && v.AsString() == "" }

// condition evaluates a test. If it is unknown, the gap says why.
func (s scope) condition(expr hclsyntax.Expression) (holds bool, gap *jsonc.Gap, err error) {
	v, err := s.evaluate(expr)
	if err != nil {
		return false, nil, err
	}
	if gap := s.gapIn(v); gap != nil {
		return true, gap, nil
	}
	if v, err = convert.Convert(v, cty.Bool); err != nil || v.IsNull() {
		return false, nil, errorAt(expr.Range(), "the condition is neither true nor false")
	}
	return v.True(), nil, nil
}

func (s scope) conditional(x *hclsyntax.ConditionalExpr) (cty.Value, error) {
	holds, gap, err := s.condition(x.Condition)
	if err != nil {
		return null, err
	}
	if !holds {
		return s.evaluate(x.FalseResult)
	}
	v, err := s.evaluate(x.TrueResult)
	if gap == nil {
		return v, err
	}
	other, otherErr := s.evaluate(x.FalseResult)
	taken := "true"
	switch {
	case err == nil && otherErr == nil && s.built(v).RawEquals(other):
		return v, nil
	case err != nil || isBlank(v) && otherErr == nil: // So that nothing that might be deployed is lost.
		v, err, taken = other, otherErr, "false"
	}
	switch {
	case err != nil || s.whollyUnknown(v) != nil:
		return v, err
	case isString(v):
		return cty.StringVal(s.unknownName(s.readable(v.AsString()).Text, gap.Why)), nil
	case isCollection(v) || instanceIn(v) != nil:
		s.note(s.at, "", "the condition is unknown, so it is taken as "+taken+": "+gap.Why)
		return v, nil
	}
	return s.derived(gap, "", v, other), nil
}

func (s scope) loop(x *hclsyntax.ForExpr) (cty.Value, error) {
	collection, err := s.evaluate(x.CollExpr)
	if err != nil {
		return null, err
	}
	collection = s.whole(collection)
	if gap := s.whollyUnknown(collection); gap != nil {
		return s.derived(gap, "", collection), nil
	}
	if !isCollection(collection) {
		return null, errorAt(s.at, "for needs a collection")
	}
	items, groups := []cty.Value{}, map[string][]cty.Value{}
	for key, item := range elements(collection) {
		inner := s.with(x.KeyVar, key).with(x.ValVar, item)
		made, included, err := inner.loopItem(x)
		switch name, isText := primitiveText(made.key); {
		case err != nil:
			return null, err
		case !included:
		case x.KeyExpr == nil:
			items = append(items, made.value)
		case !isText || len(groups[name]) > 0 && !x.Group:
			return null, errorAt(s.at, "a key is not text, or comes twice")
		default:
			groups[name] = append(groups[name], made.value)
		}
	}
	if x.KeyExpr == nil {
		return s.built(cty.TupleVal(items)), nil
	}
	members := map[string]cty.Value{}
	for name, group := range groups {
		if members[name] = group[0]; x.Group {
			members[name] = cty.TupleVal(group)
		}
	}
	return s.built(cty.ObjectVal(members)), nil
}

func (s scope) loopItem(x *hclsyntax.ForExpr) (made pair, included bool, err error) {
	made = pair{null, null}
	if x.CondExpr != nil {
		holds, gap, err := s.condition(x.CondExpr)
		if !holds {
			return made, false, err
		}
		if gap != nil {
			s.note(x.CondExpr.Range(), "", "the condition is unknown, so it is taken as true: "+gap.Why)
		}
	}
	if x.KeyExpr != nil {
		if made.key, err = s.evaluate(x.KeyExpr); err != nil {
			return made, false, err
		}
	}
	made.value, err = s.evaluate(x.ValExpr)
	return made, true, err
}

func (s scope) splat(x *hclsyntax.SplatExpr) (cty.Value, error) {
	source, err := s.evaluate(x.Source)
	if err != nil {
		return null, err
	}
	if gap := s.whollyUnknown(source); gap != nil {
		return s.derived(gap, "", source), nil
	}
	var items []cty.Value
	switch {
	case isCollection(source) && !isMapping(source):
		items = source.AsValueSlice()
	case !source.IsNull():
		items = []cty.Value{source}
	}
	for i := range items {
		s.item = items[i]
		if items[i], err = s.evaluate(x.Each); err != nil {
			return null, err
		}
	}
	return s.built(cty.TupleVal(items)), nil
}
