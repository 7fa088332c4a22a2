package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"

	"github.com/spf13/cobra"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/scenarios/azurefiles"
	"example.com/queuelab/scenarios/command"
	"example.com/queuelab/sim/serve"
)

// createAuthorityFile replaces no file but an earlier one of its kind. In other programs a flag of this name is an input,
// so a user may well give a file of roots.
func createAuthorityFile(cmd *cobra.Command, path string) (*output, error) {
	if path == "-" {
		return nil, errors.New("--ca-file needs the name of a file, as in --ca-file ca.pem")
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		if old, err := readInput(path, nil); err != nil || !serve.IsAuthority(old.Content) {
			return nil, fmt.Errorf("--ca-file would overwrite %s, which is not a certificate that serve wrote; name a new file", path)
		}
	}
	return createOutput(cmd, path)
}

// readFiles gives the config its scenario and its keys.
func (f *serveFlags) readFiles(cmd *cobra.Command, paths []string) (notes []string, err error) {
	request := command.ServeRequest{Azure: f.azure, Queues: f.queues}
	if request.Request, err = f.request(cmd, ""); err != nil {
		return nil, err
	}
	for _, path := range paths {
		files, err := readServedFiles(cmd, path)
		if err != nil {
			return nil, err
		}
		request.Files = append(request.Files, files...)
	}
	served, err := request.Load()
	if err != nil {
		return nil, err
	}
	f.config.Scenario = served.Scenario
	if cmd.Flags().Changed("keys") {
		file, err := readInput(f.keysPath, cmd.InOrStdin())
		if err != nil {
			return nil, fmt.Errorf("--keys: %w", err)
		}
		if f.config.Keys, err = serve.ParseKeys(file.Name, file.Content); err != nil {
			return nil, err
		}
	}
	return served.Notes, nil
}

func readServedFiles(cmd *cobra.Command, path string) ([]azurefiles.File, error) {
	if _, err := os.Stat(path); path == "-" || err == nil && !scenarios.IsBuiltIn(strings.ToLower(path)) {
		return readAzureFiles(cmd, path)
	}
	builtIn, err := scenarios.Open(path)
	if err == nil {
		return []azurefiles.File{{Name: builtIn.Name, Content: []byte(builtIn.Source)}}, nil
	}
	if _, notFound := exec.LookPath(path); notFound == nil {
		err = fmt.Errorf("there is no file or built-in scenario %q; to run that program, put -- before it", path)
	}
	return nil, err
}
