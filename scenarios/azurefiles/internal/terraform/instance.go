package terraform

import (
	"fmt"
	"math/big"
	"reflect"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// instance is one instance of a resource, a data source or a call of a module.
type instance struct {
	body
	block   *hclsyntax.Block
	path    string
	caveats []string // Why there might be more or fewer.
	// callee is the module of a call, once it is opened.
	callee *module
	opened bool
}

// instanceType lets an expression pass an instance on, with none of its arguments worked out.
var instanceType = cty.Capsule("resource", reflect.TypeFor[instance]())

func instanceIn(v cty.Value) *instance {
	if v.Type() != instanceType || v.IsNull() {
		return nil
	}
	return v.EncapsulatedValue().(*instance)
}

// instances is what count or for_each makes of a block.
type instances struct {
	all   []*instance
	value cty.Value // What a reference to the block gives.
}

func (m *module) instancesOf(block *hclsyntax.Block) *instances {
	if found, started := m.instances[block]; found != nil {
		return found
	} else if started {
		m.fail(block.TypeRange, "the count or for_each of %s depends on itself", clip(addressOf(block)))
	}
	m.instances[block] = nil
	made, s := &instances{}, scope{module: m}
	add := func(key string, in scope, caveats []string) cty.Value {
		m.spend(20)
		i := &instance{body: body{in, block.Body}, block: block, path: m.path + addressOf(block) + key, caveats: caveats}
		made.all = append(made.all, i)
		return cty.CapsuleVal(instanceType, i)
	}
	switch count, forEach := block.Body.Attributes["count"], block.Body.Attributes["for_each"]; {
	case count != nil:
		n, caveats := s.count(count)
		items := make([]cty.Value, n)
		for i := range items {
			index := cty.ObjectVal(map[string]cty.Value{"index": cty.NumberIntVal(int64(i))})
			items[i] = add(fmt.Sprintf("[%d]", i), s.with("count", index), caveats)
		}
		made.value = cty.TupleVal(items)
	case forEach != nil:
		pairs, caveats := s.forEach(forEach)
		members := map[string]cty.Value{}
		for _, p := range pairs {
			if !isString(p.key) { // A set that is a tuple here.
				p.key = p.value
			}
			key, ok := primitiveText(p.key)
			if !ok {
				m.fail(forEach.SrcRange, "for_each needs a map, or a set of strings")
			}
			members[key] = add(fmt.Sprintf("[%q]", key), s.with("each", pair{cty.StringVal(key), p.value}.object()), caveats)
		}
		made.value = cty.ObjectVal(members)
	default:
		made.value = add("", s, nil)
	}
	m.instances[block] = made
	return made
}

func (s scope) count(source *hclsyntax.Attribute) (n int, caveats []string) {
	v := s.value(source)
	if gap := s.gapIn(v); gap != nil {
		return 1, []string{"its count is unknown, so it is taken as 1: " + gap.Why}
	}
	v, err := convert.Convert(v, cty.Number)
	if err != nil || v.IsNull() || !v.AsBigFloat().IsInt() || v.AsBigFloat().Sign() < 0 {
		s.fail(source.SrcRange, "count must be a whole number, 0 or more")
	}
	if v.AsBigFloat().Cmp(big.NewFloat(maxInstances)) > 0 {
		s.fail(source.SrcRange, "count is past the limit of 25,000")
	}
	whole, _ := v.AsBigFloat().Int64()
	return int(whole), nil
}

type pair struct{ key, value cty.Value }

func (p pair) object() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{"key": p.key, "value": p.value})
}

func (s scope) forEach(source *hclsyntax.Attribute) (pairs []pair, caveats []string) {
	v := s.whole(s.value(source))
	if gap := s.whollyUnknown(v); gap != nil {
		return []pair{{v, v}}, []string{"its for_each is unknown, so it is taken to have one item: " + gap.Why}
	}
	if !isCollection(v) {
		s.fail(source.SrcRange, "for_each needs a map, or a set of strings")
	}
	if v.LengthInt() > maxInstances {
		s.fail(source.SrcRange, "for_each has more than the limit of 25,000 items")
	}
	for key, item := range elements(v) {
		pairs = append(pairs, pair{key, item})
	}
	return pairs, nil
}

// get returns an attribute of a resource, or an output of a module.
func (i *instance) get(name string) (cty.Value, error) {
	label := i.block.Labels[len(i.block.Labels)-1]
	if i.block.Type == "module" {
		if i.called() == nil {
			return i.unknown(i.path+"."+name, label+"-"+name, "the files of the module %s are not here", clip(label)), nil
		}
		if v, ok := i.callee.output(name); ok {
			return v, nil
		}
		return null, errorAt(i.at, "the module %s has no output %s", clip(label), clip(name))
	}
	address := strings.TrimPrefix(addressOf(i.block), "resource.")
	return i.cached(strings.TrimPrefix(i.path, i.module.path)+"."+name, func() cty.Value {
		if given := i.source.Attributes[name]; given != nil && !isSecretArgument(i.block.Labels[0], name) {
			return i.value(given)
		}
		if t, known := resourceTypes[i.block.Labels[0]]; known && (name == "id" || name == "resource_manager_id") {
			return cty.StringVal(i.id(t))
		}
		standIn := label + "-" + name
		if strings.HasPrefix(i.block.Labels[0], "random_") {
			standIn = "random"
		}
		return i.unknown(i.path+"."+name, standIn, "%s.%s is known only during a deployment", clip(address), clip(name))
	}), nil
}

// isSecretArgument reports whether providers mark an argument as sensitive, as far as its name tells.
func isSecretArgument(resourceType, name string) bool {
	return strings.HasSuffix(resourceType, "_secret") && name != "name" || strings.Contains(name, "password") ||
		strings.HasSuffix(name, "_key") || strings.Contains(name, "connection_string")
}

// id builds a resource's id, by which its children name it.
func (i *instance) id(t resourceType) string {
	names := t.names(i.body)
	levels := strings.Split(t.armType, "/")
	id := "/providers/" + levels[0]
	for level, name := range names {
		text := strings.ReplaceAll(name.String(), "/", "~") // Resource Manager's spelling of a slash within a name.
		if !name.Known() {
			text = i.unknownName(text, name.Gaps[0].Why)
		}
		id += "/" + levels[level+1] + "/" + text
	}
	return id
}

// whole turns an instance into an object of all that it gives. Any other value stays as it is.
func (e *evaluation) whole(v cty.Value) cty.Value {
	i := instanceIn(v)
	if i == nil {
		return v
	}
	names := append(i.arguments(), "id")
	if i.block.Type == "module" {
		if i.called() == nil {
			unknown, _ := i.get("outputs")
			return unknown
		}
		names = nil
		for _, address := range sortedKeys(i.callee.config.blocks) {
			if name, ok := strings.CutPrefix(address, "output."); ok {
				names = append(names, name)
			}
		}
	}
	members := map[string]cty.Value{}
	for _, name := range names {
		e.spend(1)
		members[name], _ = i.get(name)
	}
	return cty.ObjectVal(members)
}
