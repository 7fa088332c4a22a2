package azurefiles

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// plans maps the name or the tier of a SKU, in lower case, to its plan. Any other is dedicated.
var plans = map[string]model.Plan{
	"y1": model.ConsumptionPlan, "dynamic": model.ConsumptionPlan,
	"fc1": model.FlexConsumptionPlan, "flexconsumption": model.FlexConsumptionPlan,
	"ep1": model.PremiumPlan, "ep2": model.PremiumPlan, "ep3": model.PremiumPlan, "elasticpremium": model.PremiumPlan,
}

// sizedSKU matches the SKUs whose size 1 has one core, and then those whose size 1 has two. Each size doubles them.
var sizedSKU = regexp.MustCompile(`^(?:(?:ep|b|s|p|i)([1-3])|p([1-3])v2)$|^[pi]([0-6])m?v[2-4]$`)

func coresOf(sku string) int {
	parts := sizedSKU.FindStringSubmatch(sku)
	if parts == nil {
		return 1
	}
	if size, err := strconv.Atoi(parts[3]); err == nil {
		return 1 << size
	}
	size, _ := strconv.Atoi(parts[1] + parts[2])
	return 1 << (size - 1)
}

// hostingPlan is what the files say of an app's plan.
type hostingPlan struct {
	model.Plan
	sku        string // In lower case.
	capacity   entry
	properties entry
	location   // Zero if no file gives the plan.
}

// readHosting works out the plan, the instances and the cores of an app's functions.
func (s *system) readHosting(a *app, all []*owner) {
	var p hostingPlan
	instances, cores := setting{key: "instances", value: "1"}, 1
	if a.site != nil {
		rd := siteReader{s.resources, a.site}
		p = rd.planOf(all)
		if cores = coresOf(p.sku); p.Plan == model.DedicatedPlan {
			instances = rd.dedicatedInstances(p)
		} else {
			a.scaling, instances.comment = rd.scalingOf(p), "Assumed: the files give no plan and no scale limit."
		}
		megabytes := rd.integer(a.site.scaling("instanceMemoryMB"))
		if megabytes == 4096 { // The other sizes have one core or less.
			cores = 2
		}
	}
	plan := setting{key: "plan", value: p.String(), location: p.location}
	if p.file == "" {
		plan.comment = "Assumed: no file gives the plan."
	}
	if a.hosting = (settings{plan}); a.scaling == nil {
		a.hosting.set(instances)
	}
	if cores > 1 {
		a.hosting.set(setting{key: "cores", value: strconv.Itoa(cores), location: p.location})
	}
	timeout := a.host.common.find("functionTimeout")
	_, maxTimeout := p.FunctionTimeout()
	if d, err := units.ParseDuration(timeout.value); err == nil && d > maxTimeout {
		s.note(timeout.location, "",
			"functionTimeout is cut from %s to %s, the most that the %s plan allows; the real host does not start with more",
			timeout.value, units.FormatDuration(maxTimeout), p.Plan)
		timeout.value, timeout.comment = units.FormatDuration(maxTimeout), "The most that the plan allows."
		a.host.common.set(timeout)
	}
}

// planOf reads the plan that the site names, or the only one in the files if it names none that is known.
func (rd siteReader) planOf(all []*owner) hostingPlan {
	id := cmp.Or(rd.site.properties.find("serverFarmId").value, rd.site.properties.find("appServicePlanId").value)
	name := id.String()
	if _, names := arm.ParseID(name); len(names) > 0 {
		name = names[0]
	}
	i := slices.IndexFunc(all, func(o *owner) bool { return strings.EqualFold(o.name, clip(name)) })
	if i < 0 && len(all) == 1 && (id == nil || !id.Known() && id.Segments == nil || all[0].standIn) {
		i = 0
	}
	var p hostingPlan
	tier := rd.site.properties.find("sku") // az prints it on the site.
	if i >= 0 {
		r := all[i].resources[len(all[i].resources)-1]
		rd.markUsed(r, all[i].label())
		sku := entry{"sku", r.SKU, r.file}
		p.capacity, p.properties = sku.get("capacity"), entry{"properties", r.Properties, r.file}
		p.sku = strings.ToLower(r.SKU.Get("name").String())
		tier = entry{"sku", cmp.Or(r.SKU.First("name", "tier"), r.Properties.First("computeMode", "sku"), r.SKU, tier.value), r.file}
		if !r.SKU.Known() {
			tier = sku
		}
		for _, autoscale := range rd.extensionsOf(all[i], autoscaleType, planType) {
			rd.markUsed(autoscale, all[i].label())
			rd.note(autoscale.location(), all[i].label(), "autoscale is not modelled: instances stays the same here")
		}
	}
	switch flex := rd.site.properties.find("functionAppConfig"); {
	case flex.value != nil && flex.value.Known():
		p.Plan, p.location = model.FlexConsumptionPlan, flex.location()
	case tier.value.String() == "" || whyUnknown(tier.value) != "":
		p.sku = ""
		rd.note(rd.site.location, rd.site.label(), "its plan is assumed to be %s: %s",
			p.Plan, cmp.Or(whyUnknown(tier.value), "the files do not give it"))
	default:
		var listed bool
		p.Plan, listed = plans[strings.ToLower(tier.value.Text)]
		if !listed {
			p.Plan = model.DedicatedPlan
		}
		p.location = tier.location()
	}
	return p
}

func (rd siteReader) dedicatedInstances(p hostingPlan) setting {
	if e := rd.site.config.find("alwaysOn"); isWord(e.value, "false") {
		rd.note(e.location(), rd.site.label(),
			"alwaysOn is off, so on a dedicated plan the app stops reading when it is idle; here it never does")
	}
	instances := max(rd.integer(p.capacity), 1)
	if own := rd.integer(rd.site.config.find("numberOfWorkers")); own > 0 && p.properties.value.Get("perSiteScaling").True() {
		instances = min(instances, own)
	}
	return setting{key: "instances", value: strconv.Itoa(instances), location: p.capacity.location()}
}

// integer reads a whole number of a site or its plan. It is 0 if it is absent or unknown.
func (rd siteReader) integer(e entry) int {
	n, _ := rd.wholeNumber(rd.site.label(), e)
	return n
}
