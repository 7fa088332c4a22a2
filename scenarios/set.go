package scenarios

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim/kit/suggest"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

const (
	maxChanges    = 1000
	maxPathLength = 1024
)

// Override changes one setting, as an entry of a variant's set does.
type Override = model.Override

// ParseOverride reads PATH=VALUE.
func ParseOverride(text string) (Override, error) {
	path, value, _ := strings.Cut(text, "=")
	o := Override{Path: strings.TrimSpace(path), Value: strings.TrimSpace(value)}
	if o.Path == "" || o.Value == "" {
		const fix = "write PATH=VALUE, as in consumers.worker.concurrency=4, or PATH=null to remove a key"
		return Override{}, fmt.Errorf("%s is not a setting; %s", yf.Quote(text), fix)
	}
	return o, nil
}

// change is an entry of set, or an override.
type change struct {
	path  string
	at    yf.Position
	value *yf.Node
}

var changesType = yf.Convert(rawEntries, func(entries []yf.Entry[*yf.Node]) ([]change, error) {
	if len(entries) > maxChanges {
		return nil, fmt.Errorf("set is past the limit of %d paths; set whole maps instead", maxChanges)
	}
	changes := make([]change, len(entries))
	for i, entry := range entries {
		changes[i] = change{entry.Name, entry.At, entry.Value}
	}
	return changes, nil
})

func changeOf(o Override, d *yf.Decoder) (change, bool) {
	at := yf.Position{Source: yf.NewSource(fmt.Sprintf("%.100s=%.60s", o.Path, o.Value), "")}
	text := strings.TrimSpace(o.Value)
	value, err := yf.Parse("", []byte(text))
	switch structured := strings.IndexAny(text, `[{"'`) == 0; {
	case structured && err != nil:
		d.Errorf(at, "%s", err.(yf.Diagnostics)[0].Message) //nolint:errorlint // Parse promises the type.
		return change{}, false
	case !structured && (err != nil || value.Kind == yf.ListKind || value.Kind == yf.MapKind || value.Text != text):
		// A shell has taken the quotes off, so "> 2s" and "a: b" arrive bare.
		value = &yf.Node{Kind: yf.StringKind, Text: text}
	}
	return change{o.Path, at, placed(value, at)}, true
}

// placed copies a value, with every part of it at one position.
func placed(n *yf.Node, at yf.Position) *yf.Node {
	moved := &yf.Node{Position: at, Kind: n.Kind, Text: n.Text}
	for _, item := range n.Items {
		moved.Items = append(moved.Items, placed(item, at))
	}
	for _, pair := range n.Pairs {
		moved.Pairs = append(moved.Pairs, yf.Pair{Key: placed(pair.Key, at), Value: placed(pair.Value, at)})
	}
	return moved
}

// changed returns the file's tree with a variant's changes made, and then the overrides. The file's own is untouched.
func (f *File) changed(d *yf.Decoder, variant *yf.Entry[variantSpec], overrides []Override) *yf.Node {
	changes := slices.Clone(variant.Value.set)
	for _, o := range overrides {
		if c, ok := changeOf(o, d); ok {
			changes = append(changes, c)
		}
	}
	root := f.root
	for _, c := range changes {
		path := dotted(c.path)
		first, _, _ := strings.Cut(strings.ToLower(path), ".")
		switch {
		case len(path) > maxPathLength || strings.Count(path, ".") > yf.MaxDepth:
			d.Errorf(c.at, "this path is past the limit of %d characters or %d steps", maxPathLength, yf.MaxDepth)
		case path == "" || path[0] == '.' || strings.HasSuffix(path, "."):
			d.Errorf(c.at, "%s is not a path; join keys with dots, as in consumers.worker.concurrency", yf.Quote(c.path))
		case first == "variants":
			d.Errorf(c.at, "a path cannot change variants; start it at the top of the scenario, as in consumers.worker.concurrency")
		case first == "focus":
			d.Errorf(c.at, "a path cannot change focus, which all the variants share; edit it in the file")
		case c.value.IsNull() && c.value.Text == "":
			d.Errorf(c.at, `%s has no value; write "PATH: VALUE" with a space after the colon, or null to remove the key`,
				yf.Quote(c.path))
		default:
			if next, err := c.apply(root, scenarioType().Schema, "", path); err != nil {
				d.Errorf(c.at, "%v", err)
			} else {
				root = next
			}
		}
	}
	return root
}

// declaredIn gives the sections in which a path must go through a name that exists. Otherwise a typo would add a second
// queue or consumer, and leave the one that was meant unchanged.
var declaredIn = map[string]string{
	"queues": "queue", "topics": "topic", "subscriptions": "subscription", "producers": "producer", "consumers": "consumer",
}

// apply returns a copy of n, the value of the key parent, with the change made at path below it.
func (c change) apply(n *yf.Node, schema *yf.Schema, parent, path string) (*yf.Node, error) {
	s := firstStep(n, schema, path)
	if err := c.checkStep(n, schema, parent, s); err != nil {
		return nil, err
	}
	value := c.value
	if s.rest != "" {
		var err error
		value, err = c.apply(s.child(n), s.schema, s.key, s.rest)
		if err != nil {
			return nil, err
		}
	}
	remove := c.value.IsNull() && s.rest == ""
	if c.value.IsNull() && s.index < 0 {
		return n, nil
	}
	changed := &yf.Node{Position: c.at, Kind: yf.MapKind}
	if s.inList {
		changed.Kind, changed.Items = yf.ListKind, edit(itemsOf(n), s.index, value, remove)
		return changed, nil
	}
	key := &yf.Node{Position: c.at, Kind: yf.StringKind, Text: s.key}
	var pairs []yf.Pair
	if n != nil && n.Kind == yf.MapKind {
		changed.Position, pairs = n.Position, n.Pairs
	}
	if s.index >= 0 {
		// A key keeps its spelling. If it gets a new value, faults in it point to the change.
		key.Text = pairs[s.index].Key.Text
		if s.rest != "" {
			key = pairs[s.index].Key
		}
	}
	changed.Pairs = edit(pairs, s.index, yf.Pair{Key: key, Value: value}, remove)
	return changed, nil
}

// edit returns a copy of a list with one item replaced or removed, or with index -1 added.
func edit[T any](list []T, index int, item T, remove bool) []T {
	switch {
	case index < 0:
		return append(slices.Clip(list), item)
	case remove:
		return slices.Concat(list[:index], list[index+1:])
	}
	list = slices.Clone(list)
	list[index] = item
	return list
}

func (c change) checkStep(n *yf.Node, schema *yf.Schema, parent string, s step) error {
	table, names := asTable(schema), asNames(schema)
	switch {
	case s.index >= 0:
	case s.inList:
		if count := len(itemsOf(n)); s.key != strconv.Itoa(count) || s.rest != "" || c.value.IsNull() {
			return fmt.Errorf("%s has no item %s; it has %d, counted from 0, and a new one is set whole, as %[1]s.%[3]d",
				parent, s.key, count)
		}
	case n != nil && n.Kind == yf.ListKind:
		return fmt.Errorf("%s is a list; name an item by its number, from 0, as in %[1]s.0.%s", parent, s.key)
	case table == nil && names == nil && schema != nil:
		return fmt.Errorf("%s has no keys, so the path cannot go on to %s; end it at %[1]s", parent, yf.Quote(s.key))
	case table != nil && s.schema == nil && (s.rest != "" || c.value.IsNull()):
		// The decoder reports any other unknown key, with its hints.
		keys := slices.Sorted(maps.Keys(table.Properties))
		return fmt.Errorf("there is no key %s here; %s", yf.Quote(s.key), suggest.Fix(s.key, keys))
	case names != nil:
		return c.checkNewName(n, parent, s)
	}
	return nil
}

func (c change) checkNewName(n *yf.Node, section string, s step) error {
	what := declaredIn[strings.ToLower(section)]
	if !c.value.IsNull() && (what == "" || s.rest == "" && c.value.Kind == yf.MapKind) {
		return nil
	}
	var names []string
	if n != nil {
		for _, pair := range n.Pairs {
			names = append(names, pair.Key.Text)
		}
	}
	if what == "" {
		return fmt.Errorf("%s has no %s to remove; %s", section, yf.Quote(s.key), suggest.Fix(s.key, names))
	}
	name := s.key
	if s.rest == "" {
		name, _, _ = strings.Cut(name, ".")
	}
	fix := suggest.Fix(name, names)
	if !c.value.IsNull() && suggest.Closest(name, names) == "" {
		fix += ", or add it whole, as " + section + "." + name + ": {...}"
	}
	return fmt.Errorf("there is no %s %s; %s", what, yf.Quote(name), fix)
}
