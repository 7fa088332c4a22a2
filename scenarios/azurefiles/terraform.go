package azurefiles

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"example.com/queuelab/scenarios/azurefiles/internal/terraform"
)

// TerraformFiles returns the paths of the files that Terraform reads in a folder: *.tf, terraform.tfvars and *.auto.tfvars.
func TerraformFiles(folder string) ([]string, error) {
	sources, variables, err := terraform.List(folder)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", folder, errors.Unwrap(err))
	}
	if len(sources) == 0 {
		return nil, fmt.Errorf("%s is a folder with no .tf file; name the files in it, such as main.bicep or host.json, "+
			"or the folder in which you run terraform", folder)
	}
	return append(sources, variables...), nil
}

// readTerraform reads the .tf files of a folder as one root module, when it is given the first of them. A .tfvars file
// belongs to the module in its folder, or else to all.
func (rs *resourceSet) readTerraform(first document, all []document) {
	root, folder := terraform.Root{Workspace: rs.workspace}, filepath.Dir(first.file)
	folders, seen := map[string]bool{}, map[string]bool{}
	for _, d := range all {
		if d.kind != terraformDocument || seen[filepath.Clean(d.file)] {
			continue
		}
		seen[filepath.Clean(d.file)], folders[filepath.Dir(d.file)] = true, true
		if filepath.Dir(d.file) == folder {
			root.Files = append(root.Files, d.terraform)
		}
	}
	if root.Files[0] != first.terraform {
		return
	}
	variables := filtered(all, func(d document) bool {
		return d.kind == variablesDocument && (filepath.Dir(d.file) == folder || !folders[filepath.Dir(d.file)])
	})
	slices.SortStableFunc(variables, func(a, b document) int { return terraform.Precedence(a.file) - terraform.Precedence(b.file) })
	for _, d := range variables {
		root.Variables = append(root.Variables, d.variables)
	}
	rs.collectTerraform(terraform.Evaluate(root))
}

func (rs *resourceSet) collectTerraform(result *terraform.Result, err error) {
	if err != nil {
		rs.refuse(location{}, "%v", err)
		return
	}
	rs.types[rs.file] = append(rs.types[rs.file], result.Types...)
	for _, n := range result.Notes {
		rs.note(location{n.File, n.Line}, n.Subject, "%s", n.Text)
	}
	for _, r := range result.Resources {
		if rs.file = r.File; r.Type == terraform.ManifestType {
			rs.readManifest(r.Properties)
		} else {
			rs.collect(r.Resource, templateDocument)
		}
	}
}
