package azurefiles

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var withBicep = flag.Bool("bicep", false, "run the tests that need Microsoft's bicep on the PATH")

func compileBicep(t *testing.T, path string) (File, error) {
	t.Helper()
	if !*withBicep {
		t.Skip(".ci/checks/bicep.sh runs this")
	}
	return CompileBicep(t.Context(), path)
}

func TestBicepWithAModuleAndParameters(t *testing.T) {
	template, err := compileBicep(t, "testdata/bicep/main.bicep")
	require.NoError(t, err)
	result, err := Import(template)
	require.NoError(t, err)
	assertHas(t, result, `{servicebus: {tier: standard},
		queues: {orders-dev: {lockDuration: 45s, maxDeliveryCount: 4}, refunds-dev: {lockDuration: 45s}},
		consumers: {billing: {from: orders-dev, scale: {min: 1, max: 8, target: 20, grace: 2m}}}}`)
	requireRuns(t, result)

	parameters, err := compileBicep(t, "testdata/bicep/prod.bicepparam")
	require.NoError(t, err)
	for _, files := range [][]File{
		{parameters}, {template, parameters},
		{template, {"main.parameters.json", []byte(`{"parameters": {"env": {"value": "prod"}, "lock": {"value": "PT2M"}}}`)}},
	} {
		result, err = Import(files...)
		require.NoError(t, err)
		assertHas(t, result, `queues: {orders-prod: {lockDuration: 2m, maxDeliveryCount: 4}, orders-dev: null}`)
		assert.NotContains(t, fmt.Sprintf("%s", result), "hunter2")
	}
}

func TestBicepErrors(t *testing.T) {
	t.Chdir(t.TempDir())
	for source, want := range map[string]string{
		"\nparam n int = 'hunter2'":                                  "-main.bicep:2: BCP0",
		"module m 'br:registry.invalid/queue:1' = {\n  name: 'm'\n}": "run `bicep restore -main.bicep` first",
	} {
		require.NoError(t, os.WriteFile("-main.bicep", []byte(source), 0o600))
		_, err := compileBicep(t, "-main.bicep")
		require.ErrorContains(t, err, want)
		assert.NotContains(t, err.Error(), "hunter2")
	}
}

func TestBicepIsFoundWhereAzInstallsIt(t *testing.T) {
	program, _ := exec.LookPath("bicep")
	config := t.TempDir()
	t.Setenv("PATH", "")
	t.Setenv("AZURE_CONFIG_DIR", config)
	_, err := compileBicep(t, "testdata/bicep/queue.bicep")
	require.ErrorContains(t, err, "az bicep install")

	require.NoError(t, os.Mkdir(filepath.Join(config, "bin"), 0o700))
	require.NoError(t, os.Symlink(program, filepath.Join(config, "bin", "bicep")))
	file, err := compileBicep(t, "testdata/bicep/queue.bicep")
	require.NoError(t, err)
	assert.Contains(t, string(file.Content), "Microsoft.ServiceBus/namespaces/queues")
}
