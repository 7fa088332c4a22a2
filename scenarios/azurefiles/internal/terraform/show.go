package terraform

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// shown is what terraform show -json prints for a plan or a state.
type shown struct {
	file      string
	changes   map[string]*jsonc.Value // by address; a state has none
	resources []*shownResource
	byType    map[string][]*shownResource // by Resource Manager's type
	result    Result
	work      int
}

// shownModule is an instance of a module.
type shownModule struct {
	parent  *shownModule
	address string
	// call and config are its parts of a plan's configuration.
	call, config *jsonc.Value
	children     map[string][]*shownModule   // by the name of the call
	resources    map[string][]*shownResource // by type and name, after "data." for a data source
}

type shownResource struct {
	shownBlock
	module *shownModule
	source *jsonc.Value
	names  []*jsonc.Value
	// caveats says which of its links to other resources are assumed.
	caveats []string
}

// shownBlock is the values of a resource or of a block in it. The three trees beside them have the same shape.
type shownBlock struct {
	*shown
	resource                                *shownResource
	values, unknown, sensitive, expressions *jsonc.Value
}

// ReadShown reads the resources that a state has, or that a plan leads to. An error starts with its file and line.
func ReadShown(file string, root *jsonc.Value) (result *Result, err error) {
	defer recoverFatal(&err)
	s := &shown{file: file, changes: map[string]*jsonc.Value{}, byType: map[string][]*shownResource{}}
	for _, change := range root.Get("resource_changes").Elements() {
		if change.Get("deposed") == nil {
			s.changes[change.Get("address").String()] = change.Get("change")
		}
	}
	top := &shownModule{config: root.Get("configuration", "root_module")}
	// A plan has the data sources that it has read only in its prior state.
	s.addModule(top, root.Get("prior_state", "values", "root_module"), true)
	s.addModule(top, root.First("planned_values", "values").Get("root_module"), false)
	for _, r := range s.resources {
		translated := translate(r.typeName(), r.shownBlock)
		translated.Line, translated.Caveats = r.source.Line, append(translated.Caveats, r.caveats...)
		s.result.Resources = append(s.result.Resources, Resource{translated, file})
	}
	return &s.result, nil
}

func (r *shownResource) typeName() string { return r.source.Get("type").String() }

func (r *shownResource) address() string { return r.source.Get("address").String() }

func (s *shown) addModule(m *shownModule, source *jsonc.Value, onlyData bool) {
	if m.children == nil {
		m.children, m.resources = map[string][]*shownModule{}, map[string][]*shownResource{}
	}
	expressions := map[string]*jsonc.Value{}
	for _, declared := range m.config.Get("resources").Elements() {
		s.spend(1)
		expressions[localAddress(declared)] = declared.Get("expressions")
	}
	for _, item := range source.Get("resources").Elements() {
		if isData := item.Get("mode").String() == "data"; isData || !onlyData {
			s.addResource(m, item, expressions[localAddress(item)], isData)
		}
	}
	for _, item := range source.Get("child_modules").Elements() {
		address := item.Get("address").String()
		name, _ := splitCall(m, address)
		s.spend(len(m.children[name]) / 16)
		i := slices.IndexFunc(m.children[name], func(child *shownModule) bool { return child.address == address })
		if i < 0 {
			call := m.config.Get("module_calls", name)
			i, m.children[name] = len(m.children[name]),
				append(m.children[name], &shownModule{parent: m, address: address, call: call, config: call.Get("module")})
		}
		s.addModule(m.children[name][i], item, onlyData)
	}
}

func localAddress(resource *jsonc.Value) string {
	address := resource.Get("type").String() + "." + resource.Get("name").String()
	if resource.Get("mode").String() == "data" {
		return "data." + address
	}
	return address
}

func (s *shown) addResource(m *shownModule, source, expressions *jsonc.Value, isData bool) {
	r := &shownResource{module: m, source: source}
	change := s.changes[r.address()]
	r.shownBlock = shownBlock{s, r, source.Get("values"), change.Get("after_unknown"),
		cmp.Or(change.Get("after_sensitive"), source.Get("sensitive_values")), expressions}
	t, known := resourceTypes[r.typeName()]
	if known {
		m.resources[localAddress(source)] = append(m.resources[localAddress(source)], r)
		s.byType[t.armType] = append(s.byType[t.armType], r)
	}
	if isData {
		return
	}
	s.result.Types = append(s.result.Types, r.typeName())
	if known {
		s.resources = append(s.resources, r)
	} else if r.typeName() == azapiType && isAzapiOfInterest(r.attribute("type")) {
		s.result.Notes = append(s.result.Notes, Note{s.file, source.Line, clip(source.Get("name").String()), azapiNote})
	}
}

func (s *shown) spend(steps int) {
	if s.work += steps; s.work > maxWork {
		panic(fatalError{fmt.Errorf("%s: reading it takes more than the limit of 5 million steps; import a part", s.file)})
	}
}

// isPending reports whether an argument is configured, and the plan does not know its value. One that is not configured
// is unknown too if Azure chooses it, and then it has its default.
func (b shownBlock) isPending(name string) bool {
	return b.unknown.Get(name).True() && (b.expressions == nil || b.expressions.Get(name) != nil)
}

func (b shownBlock) attribute(name string) *jsonc.Value {
	inner := shownBlock{b.shown, b.resource, b.values.Get(name), b.unknown.Get(name), b.sensitive.Get(name), nil}
	if b.sensitive.True() {
		inner.sensitive = b.sensitive
	}
	if inner.unknown.True() && !b.isPending(name) {
		return nil
	}
	return inner.value(name)
}

// value gives the values with a stand-in for each that is sensitive or unknown.
func (b shownBlock) value(name string) *jsonc.Value {
	switch {
	case b.sensitive.True():
		return b.gap(name, "%s is sensitive, so it is never read")
	case b.unknown.True():
		return b.gap(name, "the plan does not know %s before it is applied")
	case !b.values.Is(jsonc.Object) && !b.values.Is(jsonc.Array):
		return b.values
	}
	clean := &jsonc.Value{Kind: b.values.Kind, Line: b.values.Line}
	if b.values.Is(jsonc.Array) {
		for i := range b.values.Items {
			clean.Items = append(clean.Items, b.item(i).value(name))
		}
	}
	for _, key := range b.arguments() {
		clean.Add(key, cmp.Or(b.attribute(key), &jsonc.Value{}))
	}
	return clean
}

func (b shownBlock) item(i int) shownBlock {
	of := func(list *jsonc.Value) *jsonc.Value {
		if list.Is(jsonc.Array) && i < len(list.Items) {
			return list.Items[i]
		}
		return list // Nothing, or true for all of them.
	}
	return shownBlock{b.shown, b.resource, of(b.values), of(b.unknown), of(b.sensitive), of(b.expressions)}
}

// gap names its stand-in after the resource, so that two entities never become one.
func (b shownBlock) gap(name, why string) *jsonc.Value {
	standIn := name
	if name == "name" {
		standIn = b.resource.source.Get("name").String() + "-" + b.resource.source.Get("index").String()
		standIn += "-" + strconv.Itoa(slices.Index(b.byType[resourceTypes[b.resource.typeName()].armType], b.resource)+1)
	}
	return gap(standIn, fmt.Sprintf(why, clip(name)), b.resource.source.Line)
}

func (b shownBlock) arguments() (names []string) {
	for name := range b.values.Members() {
		names = append(names, name)
		b.spend(len(names) / 32) // Each is looked up among all.
	}
	for name := range b.unknown.Members() {
		b.spend(1 + len(names)/32)
		if b.values.Get(name) == nil && b.isPending(name) {
			names = append(names, name)
		}
	}
	return names
}

func (b shownBlock) blocks(name string) (all []arguments) {
	list := shownBlock{b.shown, b.resource, b.values.Get(name), b.unknown.Get(name), b.sensitive.Get(name), b.expressions.Get(name)}
	for i := range list.values.Elements() {
		all = append(all, list.item(i))
	}
	return all
}

func (b shownBlock) idNames(name string) []*jsonc.Value {
	if b.isPending(name) {
		if target := b.resource.link(name); target != nil {
			return slices.Clone(target.ownNames())
		}
	}
	id := b.attribute(name)
	if !id.Known() {
		return []*jsonc.Value{id}
	}
	return namesInID(id.String(), func(name string) *jsonc.Value {
		return &jsonc.Value{Kind: jsonc.String, Text: name, Line: id.Line}
	})
}

func (r *shownResource) ownNames() []*jsonc.Value {
	if r.names == nil {
		r.names = resourceTypes[r.typeName()].names(r.shownBlock)
	}
	return r.names
}
