package azurefiles

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
)

// compiledSuffix follows the name of a compiled file, since the lines in messages are not those of its source.
const compiledSuffix = " (as JSON)"

// IsBicep reports whether a file must go through [CompileBicep].
func IsBicep(path string) bool {
	return strings.EqualFold(filepath.Ext(path), ".bicep") || isBicepParameters(path)
}

func isBicepParameters(path string) bool { return strings.EqualFold(filepath.Ext(path), ".bicepparam") }

// CompileBicep runs Microsoft's bicep on a .bicep file, or on a .bicepparam file and the template that it uses.
// It restores no module from a registry, and writes no file.
func CompileBicep(ctx context.Context, path string) (File, error) {
	program, err := findBicep()
	if err != nil {
		return File{}, fmt.Errorf("%s: Bicep files need Microsoft's bicep, which is not installed; "+
			"run `az bicep install`, or see https://aka.ms/bicep-install", path)
	}
	absolute, err := filepath.Abs(path) // So that no name is taken as a flag.
	if err != nil {
		return File{}, err
	}
	verb := "build"
	if isBicepParameters(path) {
		verb = "build-params"
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, program, verb, absolute, "--stdout", "--no-restore")
	command.Stderr = &stderr
	compiled, err := command.Output()
	if err != nil {
		return File{}, bicepError(path, stderr.String(), err)
	}
	if isBicepParameters(path) {
		var both struct{ TemplateJSON, ParametersJSON string }
		if json.Unmarshal(compiled, &both) != nil || both.TemplateJSON == "" {
			return File{}, fmt.Errorf("%s: bicep gave no template for it; its `using` must name a local file", path)
		}
		compiled = []byte(both.TemplateJSON + "\n" + both.ParametersJSON)
	}
	return File{path + compiledSuffix, compiled}, nil
}

// findBicep looks on the PATH, and then where az bicep install puts it. az itself is not run, as it would download Bicep.
func findBicep() (string, error) {
	if program, err := exec.LookPath("bicep"); err == nil {
		return program, nil
	}
	home, _ := os.UserHomeDir()
	return exec.LookPath(filepath.Join(cmp.Or(os.Getenv("AZURE_CONFIG_DIR"), filepath.Join(home, ".azure")), "bin", "bicep"))
}

var (
	bicepFault = regexp.MustCompile(`(?m)^(.+)\((\d+),\d+\) : Error (\S+): (.*?)(?: \[https://\S+\])?\r?$`)
	// Bicep gives the type of a text as the text itself, which may be a secret.
	bicepText = regexp.MustCompile(`"[^"]*'.*'[^"]*"`)
)

func bicepError(path, stderr string, exit error) error {
	const maxErrors, notRestored = 10, "BCP190"
	var lines []string
	here, _ := os.Getwd()
	for _, fault := range bicepFault.FindAllStringSubmatch(stderr, maxErrors) {
		file, line, code, message := fault[1], fault[2], fault[3], bicepText.ReplaceAllString(fault[4], `"..."`)
		if code == notRestored {
			message += " Import fetches nothing; run `bicep restore " + path + "` first."
		}
		file = strings.TrimPrefix(file, here+string(filepath.Separator))
		lines = append(lines, fmt.Sprintf("%s:%s: %s: %s", file, line, code, message))
	}
	if len(lines) == 0 {
		first, _, _ := strings.Cut(strings.TrimSpace(stderr), "\n")
		lines = []string{fmt.Sprintf("%s: bicep failed: %s", path, text.Safe(cmp.Or(first, exit.Error())))}
	}
	return errors.New(strings.Join(lines, "\n"))
}

// withoutRepeatedTemplates drops a .bicep file's template where a .bicepparam file has brought the same one.
func withoutRepeatedTemplates(all []document) []document {
	hash := func(d document) string { return d.root.Get("metadata", "_generator", "templateHash").String() }
	brought := func(d document) bool { return isBicepParameters(strings.TrimSuffix(d.file, compiledSuffix)) }
	return filtered(all, func(d document) bool {
		return hash(d) == "" || brought(d) ||
			!slices.ContainsFunc(all, func(other document) bool { return brought(other) && hash(other) == hash(d) })
	})
}
