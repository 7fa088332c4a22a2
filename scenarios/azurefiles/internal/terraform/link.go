package terraform

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// A plan does not know the id of a resource that it will create. Its configuration lists what each argument refers to, but
// has neither locals nor the expressions themselves. This file finds from that list which resource an id belongs to.

// reference matches a resource, a data source or a call, with its key if that is a constant, and one attribute.
var reference = regexp.MustCompile(`^((?:data\.)?[\w-]+\.([\w-]+))(?:\[(\d+|"(?:[^"\\]|\\.)*")\])?(?:\.([\w-]+))?`)

// splitCall gives the name and the key of the call at the end of a child's address.
func splitCall(parent *shownModule, address string) (name, key string) {
	parts := reference.FindStringSubmatch(strings.TrimPrefix(strings.TrimPrefix(address, parent.address), "."))
	if parts == nil {
		return "", ""
	}
	return parts[2], unquoted(parts[3])
}

func unquoted(key string) string {
	if text, err := strconv.Unquote(key); err == nil {
		return text
	}
	return key
}

func (m *shownModule) key() string {
	if m.parent == nil {
		return ""
	}
	_, key := splitCall(m.parent, m.address)
	return key
}

func (r *shownResource) key() string { return r.source.Get("index").String() }

// link returns the resource whose id an argument will hold, or nil if the plan has none of that type.
func (r *shownResource) link(argument string) *shownResource {
	own := resourceTypes[r.typeName()]
	wanted := plans
	if argument == own.parentID {
		wanted = strings.TrimSuffix(own.armType[:strings.LastIndex(own.armType, "/")], "/queueservices")
	}
	found := r.follow(r.module, r.expressions.Get(argument), r.key(), wanted, 0)
	if len(found) == 1 {
		return found[0]
	}
	if len(found) == 0 {
		found = r.byType[wanted]
	}
	r.spend(len(found))
	if len(found) > 1 {
		found = namedInKey(found, r.module.key()+" "+r.key())
	}
	switch {
	case len(found) == 1:
		r.caveats = append(r.caveats, fmt.Sprintf("the plan does not say what its %s is, so it is taken to be that of %s",
			argument, clip(found[0].address())))
		return found[0]
	case len(found) > 1 && strings.HasPrefix(wanted, topics): // A subscription or rule in the wrong place gets the wrong messages.
		panic(fatalError{fmt.Errorf("%s:%d: %s: the plan does not say what its %s is; import the .tf files' folder, or the state",
			r.file, r.source.Line, clip(r.address()), argument)})
	}
	return nil
}

// namedInKey narrows the candidates to those with the longest key that is a part of a child's, as "sales" is of "sales.audit".
func namedInKey(candidates []*shownResource, child string) []*shownResource {
	var best []*shownResource
	longest := 1
	for _, candidate := range candidates {
		switch key := candidate.module.key() + candidate.key(); {
		case len(key) < longest || !strings.Contains(child, key) || strings.Trim(key, "0123456789") == "":
		case len(key) > longest:
			best, longest = []*shownResource{candidate}, len(key)
		default:
			best = append(best, candidate)
		}
	}
	if best == nil {
		return candidates
	}
	return best
}

// follow returns the resources of a type that an expression refers to, through variables and outputs. The key is that of
// the instance which the expression is in.
func (s *shown) follow(m *shownModule, expression *jsonc.Value, key, wanted string, depth int) (found []*shownResource) {
	var references []string
	for _, item := range expression.Get("references").Elements() {
		references = append(references, item.String())
	}
	s.spend(1 + len(references)*len(references))
	// The list has each reference, and then each start of it.
	references = slices.DeleteFunc(slices.Clone(references), func(start string) bool {
		return slices.ContainsFunc(references, func(r string) bool {
			return strings.HasPrefix(r, start+".") || strings.HasPrefix(r, start+"[")
		})
	})
	// That is how NAME[each.key].id is listed.
	sameKey := len(references) == 2 && (references[1] == "each.key" || references[1] == "count.index")
	for _, written := range references {
		parts := reference.FindStringSubmatch(written)
		if parts == nil || depth > 2*maxModuleDepth {
			continue
		}
		address, name, attribute := parts[1], parts[2], parts[4]
		fits := func(other string) bool {
			s.spend(1)
			return parts[3] != "" && other == unquoted(parts[3]) || parts[3] == "" && (!sameKey || other == "" || other == key)
		}
		switch {
		case strings.HasPrefix(address, "var.") && m.parent != nil:
			found = append(found, s.follow(m.parent, m.call.Get("expressions", name), m.key(), wanted, depth+1)...)
		case strings.HasPrefix(address, "module."):
			for _, child := range m.children[name] {
				for output, declared := range child.config.Get("outputs").Members() {
					if (attribute == "" || attribute == output) && fits(child.key()) {
						found = append(found, s.follow(child, declared.Get("expression"), "", wanted, depth+1)...)
					}
				}
			}
		}
		for _, r := range m.resources[address] {
			if resourceTypes[r.typeName()].armType == wanted && fits(r.key()) {
				found = append(found, r)
			}
		}
	}
	seen := map[*shownResource]bool{}
	return slices.DeleteFunc(found, func(r *shownResource) bool {
		repeated := seen[r]
		seen[r] = true
		return repeated
	})
}
