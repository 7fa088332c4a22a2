package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"example.com/queuelab/scenarios/azurefiles"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

func newImportCommand() *cobra.Command {
	var path string
	var options azurefiles.Options
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Make a scenario from Azure's own configuration files",
		Long: `Prints a scenario that runs as it is, made from any mix of:

  - Terraform: a folder, .tf and .tfvars files, or what terraform show -json prints
  - .bicep and .bicepparam files, if Microsoft's bicep is installed
  - ARM templates, such as the portal's export, and their parameters files
  - Kubernetes YAML with KEDA's ScaledObject
  - the Service Bus emulator's Config.json
  - a Functions app's host.json
  - the JSON that the show and list commands of az servicebus, az storage
    and az functionapp print

The traffic, the handlers and a crash are invented, and marked for you to edit.
Whatever is left out or assumed is named on standard error. No secret is copied.
A FILE of - is standard input.`,
		Example: `  simulate import main.json host.json | simulate run -
  simulate import infra prod.tfvars keda.yaml -o mine.yaml
  simulate import main.bicep main.parameters.json -o mine.yaml
  simulate import main.json --namespace shop-east
  az servicebus queue list -g GROUP --namespace-name NAME | simulate import -`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return usageError(cmd,
					errors.New("import needs a file or a folder: Terraform, Bicep, an ARM template, host.json or the JSON of az"))
			}
			return nil
		},
		ValidArgsFunction: cobra.FixedCompletions(
			[]string{"json", "jsonc", "tf", "tfvars", "bicep", "bicepparam", "yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt),
		RunE: func(cmd *cobra.Command, args []string) error { return importFiles(cmd, args, options, path) },
	}
	cmd.Flags().StringVarP(&path, "output", "o", "", "write the scenario to `FILE`")
	cmd.Flags().StringVar(&options.Namespace, "namespace", "", "import only the Service Bus namespace of this `NAME`")
	cmd.Flags().StringVar(&options.StorageAccount, "storage-account", "", "import only the storage account of this `NAME`")
	cmd.Flags().StringVar(&options.Workspace, "workspace", "", "take terraform.workspace to be `NAME`")
	return cmd
}

func importFiles(cmd *cobra.Command, paths []string, options azurefiles.Options, outputPath string) error {
	var files []azurefiles.File
	for _, path := range paths {
		found, err := readAzureFiles(cmd, path)
		if err != nil {
			return err
		}
		for _, file := range append(found, azurefiles.File{Name: path}) { // A compiled file has another name.
			if isSameFile(file.Name, outputPath) {
				return fmt.Errorf("-o would overwrite %s, which is being imported; name another file", file.Name)
			}
		}
		files = append(files, found...)
	}
	result, err := options.Import(files...)
	if err != nil {
		return err
	}
	if err := writeText(cmd, outputPath, string(result.Scenario)); err != nil {
		return err
	}
	for _, note := range result.Notes {
		fmt.Fprintln(cmd.ErrOrStderr(), "note:", text.Safe(note))
	}
	for _, warning := range result.Warnings {
		fmt.Fprintln(cmd.ErrOrStderr(), "warning:", text.Safe(warning))
	}
	return nil
}

// readAzureFiles reads a file or a folder of Terraform's, or compiles a Bicep file.
func readAzureFiles(cmd *cobra.Command, path string) (files []azurefiles.File, err error) {
	paths := []string{path}
	if info, err := os.Stat(path); err == nil && info.IsDir() && path != "-" {
		if paths, err = azurefiles.TerraformFiles(path); err != nil {
			return nil, err
		}
	}
	for _, path := range paths {
		file, err := readInput(path, cmd.InOrStdin())
		if err == nil && azurefiles.IsBicep(path) {
			file, err = azurefiles.CompileBicep(cmd.Context(), path)
		}
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// readInput reads a file, or standard input for "-".
func readInput(path string, stdin io.Reader) (file azurefiles.File, err error) {
	file.Name = "standard input"
	if path != "-" {
		file.Name = path
		opened, err := os.Open(path)
		if err != nil {
			return file, fileError("read", path, err)
		}
		defer opened.Close()
		stdin = opened
	}
	file.Content, err = yamlfile.ReadAll(file.Name, stdin)
	return file, err
}
