package azurefiles

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// app is a function app: a host.json, a site, or both.
type app struct {
	label string // What messages call it.
	location
	host     host
	hostFile *document
	site     *site
	// hosting is what its plan gives each consumer: plan, cores, and instances unless it scales.
	hosting   settings
	scaling   *appScaling
	functions []function
}

// sources names what gives the app's settings.
func (a *app) sources() string {
	if a.hostFile != nil && a.site != nil {
		return a.label + " and " + cmp.Or(a.site.name, "the app") + "'s settings"
	}
	return a.label
}

// isQueueApp reports whether the app gets a consumer even if no file declares a queue.
func (a *app) isQueueApp() bool {
	return a.hostFile != nil || a.host.serviceBus != nil || a.host.storage != nil
}

// readApps pairs each host.json with its site, and reads both.
func (s *system) readApps() {
	var sites []*site
	for _, o := range s.resources.owners(&siteOwner) {
		if slices.ContainsFunc(o.resources, isOfFunctionApp) {
			found := &site{owner: o}
			siteReader{s.resources, found}.read()
			sites = append(sites, found)
		}
	}
	for i := range s.resources.hostFiles {
		d := &s.resources.hostFiles[i]
		a := &app{label: d.file, location: location{file: d.file}, hostFile: d}
		if len(s.resources.hostFiles) == 1 {
			a.label = filepath.Base(d.file)
		}
		s.readHost(&a.host, *d)
		s.apps = append(s.apps, a)
	}
	for _, site := range s.pairSites(sites) {
		s.apps = append(s.apps, &app{label: "the app " + site.label(), location: site.location, site: site})
	}
	plans := s.resources.owners(&planOwner)
	for _, a := range s.apps {
		if a.site != nil {
			rd := siteReader{s.resources, a.site}
			rd.applyAppSettings(a)
			rd.noteSite()
		}
		s.readHosting(a, plans)
	}
}

// pairSites gives each host.json a site, and returns the sites that are left. A folder that has the app's name decides; then
// the order does.
func (s *system) pairSites(sites []*site) []*site {
	sure := len(sites) == 1 && len(s.apps) == 1
	for _, a := range s.apps {
		folder := filepath.Base(filepath.Dir(a.file))
		if i := slices.IndexFunc(sites, func(site *site) bool { return strings.EqualFold(site.name, folder) }); i >= 0 {
			a.site = sites[i]
			sites = slices.Delete(sites, i, i+1)
		}
	}
	for _, a := range s.apps {
		if a.site != nil || len(sites) == 0 {
			continue
		}
		a.site, sites = sites[0], sites[1:]
		if !sure {
			s.note(a.location, "", "this is taken to be the host.json of the app %s; "+
				"to choose, put each host.json in a folder that has its app's name", a.site.label())
		}
	}
	return sites
}
