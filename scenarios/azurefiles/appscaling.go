package azurefiles

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/queuelab/sim/model"
)

// appScaling is the bounds within which Azure scales a function app (FN-SCALE-1).
type appScaling struct {
	plan         model.Plan
	fewest, most setting
	// alwaysReady has the instances that Flex Consumption keeps for a function, by its name in lower case.
	alwaysReady map[string]int
}

// planLimit is the most instances that a plan gives an app. On Linux, Premium has from 20 to 100 by region.
func planLimit(plan model.Plan, isLinux bool) int {
	switch {
	case plan == model.ConsumptionPlan && !isLinux:
		return 200
	case plan == model.PremiumPlan && isLinux:
		return 20
	}
	return 100
}

// scalingOf returns nil if the files give neither the plan nor a limit.
func (rd siteReader) scalingOf(p hostingPlan) *appScaling {
	s := &appScaling{plan: p.Plan, fewest: setting{key: "min", value: "0"}, alwaysReady: map[string]int{}}
	limits := entries{rd.site.config.find("functionAppScaleLimit"), rd.site.appSettings.find(
		"WEBSITE_MAX_DYNAMIC_APPLICATION_SCALE_OUT"), rd.site.scaling("maximumInstanceCount")}
	least := 0
	if p.Plan == model.PremiumPlan {
		limits = append(limits, p.properties.get("maximumElasticWorkerCount"))
		least, s.fewest = 1, setting{key: "min", value: "1", comment: "The plan keeps one."}
		if given := rd.site.config.find("minimumElasticInstanceCount"); rd.integer(given) > 0 {
			least = rd.integer(given)
			s.fewest = setting{key: "min", value: strconv.Itoa(least), comment: given.name + ".", location: given.location()}
		}
	}
	ready := rd.site.scaling("alwaysReady")
	for _, group := range ready.value.Elements() {
		// The other groups are not for queues.
		if name, ok := strings.CutPrefix(strings.ToLower(group.Get("name").String()), "function:"); ok {
			s.alwaysReady[name] = rd.integer(entry{"alwaysReady", group.Get("instanceCount"), ready.file})
		}
	}
	limit := 0
	for _, e := range limits {
		if n := rd.integer(e); n > 0 && (limit == 0 || n < limit) { // 0 is no limit.
			limit, s.most = n, setting{key: "max", value: strconv.Itoa(max(n, least)), comment: e.name + ".", location: e.location()}
		}
	}
	switch {
	case limit > 0:
	case p.file == "":
		return nil
	default:
		s.most = setting{key: "max", value: strconv.Itoa(max(planLimit(p.Plan, rd.site.isLinux()), least)),
			comment: "Assumed: the plan's limit, as the files give none."}
	}
	return s
}

// of gives the scale of one function. If its name is invented, it gets the most instances that any is to have ready.
func (s *appScaling) of(function string, isRealName bool) settings {
	if s == nil {
		return nil
	}
	ready := s.alwaysReady[strings.ToLower(function)]
	if !isRealName {
		ready = slices.Max(append(slices.Collect(maps.Values(s.alwaysReady)), 0))
	}
	if ready == 0 {
		return settings{s.fewest, s.most}
	}
	most := s.most // Those that are always ready do not count towards it.
	most.value = strconv.Itoa(settings{most}.number("max") + ready)
	most.comment = strings.TrimSuffix(most.comment, ".") + ", plus those that are always ready."
	return settings{{key: "min", value: strconv.Itoa(ready), comment: "alwaysReady."}, most}
}
