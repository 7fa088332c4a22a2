package terraform

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// scope is where an expression is evaluated. HCL does each operation. The walk over the expression is ours, because HCL's
// needs every value beforehand, has no limits, and has no stand-ins.
type scope struct {
	*module
	bindings *binding
	item     cty.Value // of a splat
}

// binding is each, count, or a name that a loop gives.
type binding struct {
	name  string
	value cty.Value
	outer *binding
}

func (s scope) with(name string, v cty.Value) scope {
	s.bindings = &binding{name, v, s.bindings}
	return s
}

// value evaluates an argument. One that has an error is unknown, since Terraform may have what import lacks.
func (s scope) value(source *hclsyntax.Attribute) cty.Value {
	s.at = source.Expr.Range()
	v, err := s.evaluate(source.Expr)
	if err != nil {
		return s.failed(source.Name, err)
	}
	return v
}

// failed is the unknown for one evaluation that had an error.
func (s scope) failed(name string, err error) cty.Value {
	source := s.path + err.Error()
	for b := s.bindings; b != nil; b = b.outer {
		if key, err := s.index(b.value, cty.StringVal(map[string]string{"count": "index", "each": "key"}[b.name])); err == nil {
			text, _ := primitiveText(key)
			source += "\x00" + text
		}
	}
	return s.unknown(source, name, "import cannot work out %v", err)
}

func (s scope) evaluate(expr hclsyntax.Expression) (cty.Value, error) {
	outer := s.at
	s.at = expr.Range()
	if s.depth++; s.depth > maxDepth {
		s.fail(s.at, "expressions and references are nested deeper than the limit of 1,000")
	}
	s.spend(1)
	v, err := s.evaluateNode(expr)
	s.at = outer
	s.depth--
	return v, err
}

func (s scope) evaluateNode(expr hclsyntax.Expression) (cty.Value, error) {
	switch x := expr.(type) {
	case *hclsyntax.LiteralValueExpr:
		s.measure(x.Val)
		return x.Val, nil
	case *hclsyntax.ParenthesesExpr:
		return s.evaluate(x.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.evaluate(x.Wrapped)
	case *hclsyntax.AnonSymbolExpr:
		return s.item, nil
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(x.Wrapped); name != "" && !x.ForceNonLiteral {
			return cty.StringVal(name), nil
		}
		return s.evaluate(x.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(x.Traversal)
	case *hclsyntax.ConditionalExpr:
		return s.conditional(x)
	case *hclsyntax.ForExpr:
		return s.loop(x)
	case *hclsyntax.SplatExpr:
		return s.splat(x)
	case *hclsyntax.FunctionCallExpr:
		return s.call(x)
	case *hclsyntax.BinaryOpExpr:
		return s.binary(x)
	case *hclsyntax.RelativeTraversalExpr:
		return s.combine(func(v []cty.Value) (cty.Value, error) { return s.traverse(v[0], x.Traversal) }, x.Source)
	case *hclsyntax.IndexExpr:
		return s.combine(func(v []cty.Value) (cty.Value, error) { return s.index(v[0], v[1]) }, x.Collection, x.Key)
	case *hclsyntax.UnaryOpExpr:
		return s.combine(func(v []cty.Value) (cty.Value, error) {
			return s.operate(&hclsyntax.UnaryOpExpr{Op: x.Op, Val: literal(v[0])}, v...)
		}, x.Val)
	case *hclsyntax.TupleConsExpr:
		return s.combine(func(v []cty.Value) (cty.Value, error) { return s.built(cty.TupleVal(v)), nil }, x.Exprs...)
	case *hclsyntax.ObjectConsExpr:
		var parts []hclsyntax.Expression
		for _, item := range x.Items {
			parts = append(parts, item.KeyExpr, item.ValueExpr)
		}
		return s.combine(s.object, parts...)
	case *hclsyntax.TemplateExpr:
		return s.combine(s.template, x.Parts...)
	case *hclsyntax.TemplateJoinExpr:
		return s.combine(func(v []cty.Value) (cty.Value, error) {
			if !isCollection(v[0]) {
				return v[0], nil
			}
			return s.template(v[0].AsValueSlice())
		}, x.Tuple)
	}
	return null, errorAt(s.at, "an expression of this kind")
}

// combine evaluates the operands, and then the operation.
func (s scope) combine(operation func([]cty.Value) (cty.Value, error), operands ...hclsyntax.Expression) (cty.Value, error) {
	values := make([]cty.Value, len(operands))
	for i, operand := range operands {
		var err error
		if values[i], err = s.evaluate(operand); err != nil {
			return null, err
		}
	}
	return operation(values)
}

func literal(v cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: v} }

func (e *evaluation) built(v cty.Value) cty.Value {
	e.measure(v)
	return v
}

// checked turns the diagnostics of one of HCL's operations into an error.
func (e *evaluation) checked(v cty.Value, faults hcl.Diagnostics) (cty.Value, error) {
	if faults.HasErrors() {
		return null, errorAt(e.at, "%s", summary(faults))
	}
	if !v.IsKnown() { // cty's answer to a null that has no type.
		return null, errorAt(e.at, "a value is null")
	}
	return v, nil
}

func (s scope) template(parts []cty.Value) (cty.Value, error) {
	var joined strings.Builder
	for _, part := range parts {
		text, ok := primitiveText(part)
		if !ok {
			return null, errorAt(s.at, "a part of the text is null, or is a collection")
		}
		s.spend(len(text) / 16)
		joined.WriteString(text)
	}
	return cty.StringVal(joined.String()), nil
}

func (s scope) object(keysAndValues []cty.Value) (cty.Value, error) {
	members := map[string]cty.Value{}
	for i := 0; i < len(keysAndValues); i += 2 {
		key, ok := primitiveText(keysAndValues[i])
		if !ok {
			return null, errorAt(s.at, "a key is not text")
		}
		members[key] = keysAndValues[i+1]
	}
	return s.built(cty.ObjectVal(members)), nil
}

// reference evaluates a name, such as var.lock, and the attributes and indexes that follow it.
func (s scope) reference(path hcl.Traversal) (cty.Value, error) {
	root := path.RootName()
	for b := s.bindings; b != nil; b = b.outer {
		if b.name == root {
			return s.traverse(b.value, path[1:])
		}
	}
	names, length := []string{root}, 2
	if root == "data" || root == "ephemeral" {
		length = 3
	}
	for _, step := range path[1:min(length, len(path))] {
		if attribute, ok := step.(hcl.TraverseAttr); ok {
			names = append(names, attribute.Name)
		}
	}
	if len(names) < length {
		return null, errorAt(s.at, "a word names nothing; if it is text, put it in quotes")
	}
	return s.traverse(s.named(names), path[length:])
}

func (m *module) named(names []string) cty.Value {
	written, last := strings.Join(names, "."), names[len(names)-1]
	switch {
	case names[0] == "var":
		return m.variable(last)
	case names[0] == "local":
		return m.local(last)
	case written == "terraform.workspace" && m.Workspace != "":
		return cty.StringVal(m.Workspace)
	case written == "terraform.workspace":
		return m.unknown(written, last, "terraform.workspace is known only during a deployment; import takes it as --workspace")
	case written == "path.module":
		relative, _ := filepath.Rel(m.root().config.folder, m.config.folder)
		return cty.StringVal(filepath.ToSlash(relative))
	case names[0] == "path":
		return cty.StringVal(".")
	case names[0] == "ephemeral":
		return m.secret("resource", last)
	}
	for _, address := range []string{written, "resource." + written} {
		if block := m.config.blocks[address]; block != nil && block.Type != "variable" && block.Type != "output" {
			return m.instancesOf(block).value
		}
	}
	return m.undeclared(written, last)
}

func (e *evaluation) traverse(v cty.Value, path hcl.Traversal) (_ cty.Value, err error) {
	for _, step := range path {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			v, err = e.index(v, cty.StringVal(step.Name))
		case hcl.TraverseIndex:
			v, err = e.index(v, step.Key)
		}
		if err != nil {
			return null, err
		}
	}
	return v, nil
}

func (e *evaluation) index(v, key cty.Value) (cty.Value, error) {
	e.spend(1)
	name, ok := primitiveText(key)
	if !ok || isHuge(key) && !isMapping(v) {
		return null, errorAt(e.at, "a key is not text or a number")
	}
	if gap := e.whollyUnknown(v); gap != nil {
		return e.derived(gap, name, v), nil
	}
	if i := instanceIn(v); i != nil && e.gapIn(key) == nil {
		return i.get(name)
	}
	item, err := e.checked(hcl.Index(v, key, nil))
	if err == nil {
		return item, nil
	}
	gap := e.gapIn(key)
	if isMapping(v) && gap == nil && v.LengthInt() == 1 { // What an unknown for_each gives.
		for only := range elements(v) {
			gap = e.whollyUnknown(only)
		}
	}
	if gap != nil {
		return e.derived(gap, "", key), nil
	}
	return null, err
}
