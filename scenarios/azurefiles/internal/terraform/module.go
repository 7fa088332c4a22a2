package terraform

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// module is one instance of a module. Each of its values is worked out when it is first read.
type module struct {
	*evaluation
	config *configuration
	caller *instance // nil for the root
	// path tells it from every other instance, and key is the names of the calls that lead to it.
	path, key string
	values    map[string]cty.Value
	instances map[*hclsyntax.Block]*instances
}

func (e *evaluation) open(config *configuration, caller *instance) *module {
	e.spend(20)
	m := &module{evaluation: e, config: config, caller: caller,
		values: map[string]cty.Value{}, instances: map[*hclsyntax.Block]*instances{}}
	if caller != nil {
		m.path, m.key = caller.path+".", strings.TrimPrefix(caller.key+"."+caller.block.Labels[0], ".")
	}
	return m
}

func (m *module) root() *module {
	for m.caller != nil {
		m = m.caller.module
	}
	return m
}

// cached works out a named value once.
func (m *module) cached(name string, compute func() cty.Value) cty.Value {
	v, started := m.values[name]
	switch {
	case !started:
		m.values[name] = cty.NilVal
		v = compute()
		m.values[name] = v
	case v.Type() == cty.NilType:
		m.fail(m.at, "%s depends on itself", clip(name))
	}
	return v
}

func (m *module) undeclared(name, standIn string) cty.Value {
	return m.unknown(m.path+name, standIn, "%s is not declared in these files; import their whole folder", clip(name))
}

func (m *module) local(name string) cty.Value {
	declared := m.config.locals[name]
	if declared == nil {
		return m.undeclared("local."+name, name)
	}
	return m.cached("local."+name, func() cty.Value { return scope{module: m}.value(declared) })
}

func (m *module) output(name string) (cty.Value, bool) {
	block := m.config.blocks["output."+name]
	if block == nil || block.Body.Attributes["value"] == nil {
		return null, false
	}
	return m.cached("output."+name, func() cty.Value {
		v := scope{module: m}.value(block.Body.Attributes["value"])
		// Modules mark a whole resource as sensitive for the sake of its keys, which are unknown here anyway.
		if m.isSensitive(block) && v.Type().IsPrimitiveType() {
			return m.secret("output", name)
		}
		return v
	}), true
}

func (m *module) secret(kind, name string) cty.Value {
	return m.unknown(m.path+kind+"."+name, name, "the %s %s is sensitive, so it is never read", kind, clip(name))
}

func (m *module) isSensitive(block *hclsyntax.Block) bool {
	return m.isSetTo(block, "sensitive", "true") || m.isSetTo(block, "ephemeral", "true")
}

func (m *module) isSetTo(block *hclsyntax.Block, argument, want string) bool {
	return body{scope{module: m}, block.Body}.attribute(argument).String() == want
}

func (m *module) variable(name string) cty.Value {
	return m.cached("var."+name, func() cty.Value {
		block := m.config.blocks["variable."+name]
		given, in := m.argument(name)
		switch {
		case block == nil: // It may be a sensitive one.
			return m.undeclared("var."+name, name)
		case m.isSensitive(block):
			return m.secret("variable", name)
		}
		v := null
		if given != nil {
			v = in.value(given)
		}
		if fallback := block.Body.Attributes["default"]; fallback != nil &&
			(given == nil || v.IsNull() && m.isSetTo(block, "nullable", "false")) {
			given, v = fallback, scope{module: m}.value(fallback)
		}
		if given == nil {
			return m.unknown(m.path+"var."+name, name, "the variable %s has no value; add a .tfvars file to the command", clip(name))
		}
		return m.typed(v, block, given.Expr.Range())
	})
}

// argument returns what the call or the .tfvars files give a variable, and where to evaluate it.
func (m *module) argument(name string) (*hclsyntax.Attribute, scope) {
	if m.caller != nil {
		return m.caller.source.Attributes[name], m.caller.scope
	}
	for _, file := range slices.Backward(m.Variables) {
		if given := file.values[name]; given != nil {
			return given, scope{module: m}
		}
	}
	return nil, scope{}
}

func (m *module) typed(v cty.Value, variable *hclsyntax.Block, givenAt hcl.Range) cty.Value {
	declared := variable.Body.Attributes["type"]
	if declared == nil {
		return v
	}
	// HCL evaluates the defaults within a type, with no limits.
	_ = hclsyntax.VisitAll(declared.Expr, func(node hclsyntax.Node) hcl.Diagnostics {
		constant, isConstant := node.(*hclsyntax.LiteralValueExpr)
		if _, isLoop := node.(*hclsyntax.ForExpr); isLoop || isConstant && isHuge(constant.Val) {
			m.fail(node.Range(), "import takes no loop in a type, and no number of more than 300 digits")
		}
		m.spend(1)
		return nil
	})
	want, defaults, faults := typeexpr.TypeConstraintWithDefaults(declared.Expr)
	if faults.HasErrors() { // Terraform 0.11 wrote "string", list and map.
		return v
	}
	m.measure(v)
	v, ok := m.conform(v, want, defaults)
	if !ok {
		m.fail(givenAt, "the value of the variable %s does not have the type that %s declares",
			clip(variable.Labels[0]), place(declared.SrcRange))
	}
	return v
}

// called returns the module that a call leads to, or nil if its files are not here.
func (i *instance) called() *module {
	if i.opened {
		return i.callee
	}
	i.opened = true
	name, at := i.block.Labels[0], i.block.TypeRange
	source := strings.ReplaceAll(i.attribute("source").String(), `\`, "/")
	folder, found := i.installed[strings.TrimPrefix(i.key+"."+name, ".")]
	why := "the module is not local, and is not fetched; if it declares queues or topics, run `terraform init` first"
	if strings.HasPrefix(source+"/", "./") || strings.HasPrefix(source+"/", "../") {
		folder, found = filepath.Join(i.config.folder, source), true
		why = "the module is left out, as its source is no folder with .tf files"
	}
	var config *configuration
	if found {
		i.checkNesting(folder)
		var err error
		if config, err = i.load(folder); err != nil {
			panic(fatalError{err})
		}
	}
	if config == nil {
		i.note(at, clip(name), why)
		return nil
	}
	i.callee = i.open(config, i)
	return i.callee
}

func (i *instance) checkNesting(folder string) {
	depth := 0
	for call := i; call != nil; call = call.caller {
		if depth++; call.config.folder == folder {
			i.fail(i.block.TypeRange, "the module %s leads back to %s, which calls it", clip(i.block.Labels[0]), folder)
		}
	}
	if depth > maxModuleDepth {
		i.fail(i.block.TypeRange, "modules are nested deeper than the limit of %d", maxModuleDepth)
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
