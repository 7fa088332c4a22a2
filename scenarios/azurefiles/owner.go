package azurefiles

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

// ownerType is a type of resource that has child resources.
type ownerType struct{ resourceType, noun, flag string }

var (
	namespaceOwner = ownerType{namespaceType, "namespace", "--namespace"}
	accountOwner   = ownerType{accountType, "storage account", "--storage-account"}
	siteOwner      = ownerType{siteType, "app", ""}
	planOwner      = ownerType{planType, "plan", ""}
)

// owner is a namespace, a storage account, a site or a plan, with the resources that describe it.
type owner struct {
	ownerType *ownerType
	name      string // In lower case; "" if no file says.
	// aliases are its name, and the stand-ins by which other files refer to it.
	aliases []string
	location
	resources []resource
	settings
	// standIn is set if the name is not the real one.
	standIn bool
	// distinct is set if it cannot be another owner under a second name.
	distinct bool
	leftOut  bool
}

func (o *owner) label() string { return cmp.Or(o.name, "unnamed") }

// owners finds the owners of one type, in the order of the files.
//
// A file may refer to an owner without declaring it, by a name that only a deployment knows, or by none. If the other
// files have one owner only, it is taken to be that one.
func (rs *resourceSet) owners(f *ownerType) []*owner {
	var all []*owner
	byName, byFile := map[string]*owner{}, map[string]*owner{}
	for i := range rs.all {
		r := &rs.all[i]
		if !isWithin(r.Type, f.resourceType) {
			continue
		}
		name := strings.ToLower(clip(strings.TrimSpace(r.Names[0].String())))
		if byName[name] == nil {
			byName[name] = &owner{ownerType: f, name: name, aliases: []string{name}, location: r.location(),
				standIn: name == "" || whyUnknown(r.Names[0]) != ""}
			all = append(all, byName[name])
		}
		r.owner = byName[name]
		r.owner.distinct = r.owner.distinct || !r.owner.standIn || r.Type == f.resourceType
		if r.Names[0] == nil || len(r.Names[0].Gaps) > 0 && r.Names[0].Line == 0 { // The resource does not say whose it is.
			continue
		}
		if other := byFile[r.file]; other != nil && other != r.owner {
			other.distinct, r.owner.distinct = true, true
		}
		byFile[r.file] = r.owner
	}
	all = rs.joinStandIns(all)
	for _, r := range rs.all {
		if isWithin(r.Type, f.resourceType) {
			r.owner.resources = append(r.owner.resources, r)
		}
	}
	return all
}

func (rs *resourceSet) joinStandIns(all []*owner) []*owner {
	distinct := filtered(all, func(o *owner) bool { return o.distinct })
	if len(all) < 2 || len(distinct) > 1 {
		return all
	}
	only := append(distinct, all...)[0]
	for _, o := range all {
		if o == only {
			continue
		}
		only.aliases = append(only.aliases, o.name)
		if o.name != "" && only.name != "" {
			rs.note(o.location, o.name, "this %s is taken to be %s, the only other one in the files", o.ownerType.noun, only.name)
		}
	}
	for i, r := range rs.all {
		if r.owner != nil && r.owner.ownerType == only.ownerType {
			rs.all[i].owner = only
		}
	}
	return []*owner{only}
}

// choose keeps the owner that the user named, if any. It also gets the resources that name no owner.
func (rs *resourceSet) choose(all []*owner, f *ownerType, name string) []*owner {
	if name == "" {
		return all
	}
	wanted, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(name)), ".") // People paste the host's name.
	matches := filtered(all, func(o *owner) bool { return slices.Contains(o.aliases, wanted) })
	if len(matches) == 0 {
		matches = filtered(all, func(o *owner) bool { return o.standIn && strings.HasPrefix(o.name, wanted) })
	}
	withName := filtered(all, func(o *owner) bool { return o.name != "" })
	switch {
	case len(withName) == 0:
		rs.refuse(location{}, "the files name no %s; leave out %s", f.noun, f.flag)
		return all
	case len(matches) != 1:
		rs.refuse(location{}, "%s %s does not name one %s; the files have %s", f.flag, clip(name), f.noun, labels(withName))
		return all
	}
	chosen := matches[0]
	for _, o := range all {
		o.leftOut = o != chosen && o.name != ""
	}
	for i, r := range rs.all {
		if r.owner != nil && r.owner.ownerType == f && r.owner.name == "" && r.owner != chosen {
			rs.all[i].owner = chosen
			rs.note(location{file: r.file}, "", "the file does not say which %s it describes, so it is taken to be %s",
				f.noun, chosen.name)
		}
	}
	return matches
}

// isLeftOut reports whether the user's choice has left out the owner of a name.
func (rs *resourceSet) isLeftOut(f *ownerType, name string) bool {
	rs.count(len(rs.all) / 16)
	return slices.ContainsFunc(rs.all, func(r resource) bool {
		return r.owner != nil && r.owner.ownerType == f && r.owner.leftOut && r.owner.name == name
	})
}

func filtered[T any](all []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !keep(item) })
}

// labels lists owners for a message.
func labels(all []*owner) string {
	const limit = 8
	var names []string
	for _, o := range all[:min(len(all), limit)] {
		names = append(names, o.label())
	}
	if len(all) > limit {
		names = append(names, fmt.Sprint(len(all)-limit, " more"))
	}
	return text.List(names, "and")
}

// noteDifferences names the settings of an owner that the scenario, which has those of another, lacks.
func (rd *reader) noteDifferences(o, kept *owner) {
	for _, own := range o.settings {
		if own.value != kept.get(own.key) && own.key != "account" {
			rd.note(own.location, o.label(), "%s: %s is left out, as the scenario has the settings of %s",
				own.key, own.value, kept.label())
		}
	}
}

// noteNetworkRules says that a firewall is left out.
func (rd *reader) noteNetworkRules(o *owner, properties, rules *value) {
	closed := isWord(rules.Get("defaultAction"), "Deny") ||
		isSet(properties.Get("publicNetworkAccess")) && !strings.EqualFold(properties.Get("publicNetworkAccess").Text, "Enabled")
	if closed {
		rd.noteOn(properties, o.label(), "network rules are not modelled: every client can connect here")
	}
}

func (rd *reader) noteAccessRights(o *owner, r resource) {
	rd.markUsed(r, o.label())
	if rd.served {
		rd.note(r.location(), o.label(), "roles and access policies are not read from these files; --keys gives shared access rules")
		return
	}
	rd.note(r.location(), o.label(), "roles and access policies are not imported, as the clients are invented: "+
		"each has every right until you give it `access`")
}
