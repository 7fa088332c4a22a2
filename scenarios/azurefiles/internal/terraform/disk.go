package terraform

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// JSONSyntaxAdvice is the message for a .tf.json file.
const JSONSyntaxAdvice = "Terraform's JSON syntax is not read; import what `terraform show -json` prints for the plan or the state"

// IsSource reports whether a file is one of a module's .tf or .tf.json files.
func IsSource(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".json"), ".tf")
}

// IsVariables reports whether a file is a .tfvars or a .tfvars.json file.
func IsVariables(name string) bool {
	return strings.HasSuffix(strings.TrimSuffix(strings.ToLower(name), ".json"), ".tfvars")
}

// Precedence orders files of variables as Terraform does: terraform.tfvars, then *.auto.tfvars, then those that a command names.
func Precedence(name string) int {
	switch base := strings.TrimSuffix(filepath.Base(name), ".json"); {
	case base == "terraform.tfvars":
		return 0
	case strings.HasSuffix(base, ".auto.tfvars"):
		return 1
	}
	return byName
}

const byName = 2

// List returns the paths of the files that Terraform reads in a folder without being told to.
func List(folder string) (sources, variables []string, err error) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case entry.IsDir() || strings.HasPrefix(entry.Name(), "."):
		case IsSource(path):
			sources = append(sources, path)
		case Precedence(path) < byName:
			variables = append(variables, path)
		}
	}
	return sources, variables, err
}

// readText reads a file that a configuration leads to. It must be a regular one, as a pipe or a device may never end.
func readText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, errors.Unwrap(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than the limit of %d MB for Terraform", maxFileSize>>20)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return jsonc.Decode(content)
}

// load reads the module in a folder. It returns nil if there is none.
func (e *evaluation) load(folder string) (*configuration, error) {
	if config, ok := e.folders[folder]; ok {
		return config, nil
	}
	paths, _, err := List(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: cannot read the module: %w", folder, errors.Unwrap(err))
	}
	var files []*File
	for _, path := range paths {
		if strings.EqualFold(filepath.Ext(path), ".json") {
			return nil, fmt.Errorf("%s: %s", path, JSONSyntaxAdvice)
		}
		text, err := readText(path)
		if err != nil {
			return nil, fmt.Errorf("%s: cannot read the file: %w", path, err)
		}
		e.spend(len(text) / 4)
		file, err := Parse(path, text)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	e.folders[folder] = nil
	if len(files) > 0 {
		e.folders[folder], err = merge(files)
		return e.folders[folder], err
	}
	return nil, nil
}

// installedModules reads where terraform init has put each module, by the names of the calls that lead to it.
func installedModules(root string) map[string]string {
	text, _ := readText(filepath.Join(root, ".terraform", "modules", "modules.json")) // Without it, each such module gets a note.
	manifest, _ := jsonc.Parse(text)
	folders := map[string]string{}
	for _, module := range manifest.Get("Modules").Elements() {
		folders[module.Get("Key").String()] = filepath.Join(root, module.Get("Dir").String())
	}
	return folders
}
