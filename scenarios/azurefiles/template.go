package azurefiles

import (
	"path/filepath"
	"slices"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/arm"
	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

func (rs *resourceSet) readTemplate(template, parameters *value) {
	deployed, err := arm.Deploy(template, parameters, isWanted)
	if err != nil {
		rs.refuse(location{}, "%v", inFile(rs.file, err))
		return
	}
	rs.types[rs.file] = append(rs.types[rs.file], deployed.Types...)
	for _, line := range deployed.Linked {
		rs.note(location{rs.file, line}, "",
			"a linked template is not fetched; if it declares queues or topics, add its file to the command")
	}
	for _, r := range deployed.Resources {
		rs.collect(r, templateDocument)
	}
}

// parametersFor merges the parameters files of a template. One that is named after a template, as main.parameters.json
// is after main.json, or is alone with it in a folder, is that template's. Any other is for all.
func parametersFor(template document, all []document) *value {
	merged := &value{Kind: jsonc.Object}
	for _, d := range all {
		if d.kind != parametersDocument {
			continue
		}
		own := closeness(template, d)
		if slices.ContainsFunc(all, func(other document) bool { return other.kind == templateDocument && closeness(other, d) > own }) {
			continue
		}
		for name, v := range d.root.Get("parameters").Members() {
			if !isSet(v.Get("value")) && v.First("reference", "expression") == nil && !v.Get("value").Is(jsonc.String) {
				continue // The portal's export lists every parameter with a null value.
			}
			merged.Add(name, v)
		}
	}
	return merged
}

// closeness scores how likely it is that a parameters file belongs to a template.
func closeness(template, parameters document) int {
	score := 0
	if template.file == parameters.file {
		score += 4
	}
	if filepath.Dir(template.file) == filepath.Dir(parameters.file) {
		score += 2
	}
	stem := strings.TrimSuffix(filepath.Base(template.file), filepath.Ext(template.file))
	if strings.HasPrefix(filepath.Base(parameters.file), stem+".") {
		score++
	}
	return score
}
