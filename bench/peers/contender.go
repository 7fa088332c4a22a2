package main

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"example.com/queuelab/bench"
)

// contender is a program that runs the workloads. It is started afresh for each trial, with "hold PENDING SECONDS",
// "peek-lock MESSAGES" or "round-trips MESSAGES" after its command, and prints a reply.
type contender struct {
	name    string
	command []string
	// The messages of each workload that are a second or two of its work.
	peekLocks, roundTrips int
}

// findContenders returns QueueLab, the baseline and the installed peers, and a notice for each of the others.
func findContenders(ctx context.Context, buildDir string) (found []contender, missing []string, err error) {
	ours, baseline := filepath.Join(buildDir, "queuelab"), filepath.Join(buildDir, "heap")
	found = []contender{
		{"QueueLab", []string{ours}, 5_000_000, bench.RoundTripMessages},
		{"Go container/heap", []string{baseline}, 2_000_000, 1_500_000},
	}
	// QueueLab gets the profile that go install gives simulate. The baseline has its own beside it.
	if err := build(ctx, "go", "build", "-pgo", profilePath, "-o", ours, "./models/queuelab"); err != nil {
		return nil, nil, err
	}
	if err := build(ctx, "go", "build", "-pgo", "auto", "-o", baseline, "./models/heap"); err != nil {
		return nil, nil, err
	}
	queue, ns3 := filepath.Join(buildDir, "priority_queue"), filepath.Join(buildDir, "ns3")
	for _, peer := range []struct {
		contender
		version []string // Fails if the peer is not installed.
		build   []string
		install string
	}{
		{
			contender{"C++ std::priority_queue, g++", []string{queue}, 4_000_000, 2_500_000},
			[]string{"g++", "-dumpversion"},
			[]string{"g++", "-O2", "-std=c++17", "-o", queue, "models/priority_queue.cc"},
			"apt-get install g++",
		},
		{
			contender{"ns-3", []string{ns3}, 1_500_000, 1_000_000},
			[]string{"pkg-config", "--modversion", "ns3-core"},
			[]string{"g++", "-O2", "-std=c++17", "-o", ns3, "models/ns3.cc", "-lns3-core"},
			"apt-get install g++ pkg-config libns3-dev",
		},
		{
			contender{"SimPy", []string{"python3", "models/simpy_model.py"}, 200_000, 150_000},
			[]string{"python3", "-c", "import simpy; print(simpy.__version__)"},
			nil,
			"micromamba create -n simpy -c conda-forge simpy && micromamba activate simpy",
		},
	} {
		version, err := exec.CommandContext(ctx, peer.version[0], peer.version[1:]...).Output()
		if err != nil {
			missing = append(missing, fmt.Sprintf("Missing: %s. Install it with `%s`.", peer.name, peer.install))
			continue
		}
		if peer.build != nil {
			if err := build(ctx, peer.build...); err != nil {
				return nil, nil, err
			}
		}
		peer.name += " " + strings.TrimSpace(string(version))
		found = append(found, peer.contender)
	}
	return found, missing, nil
}

func build(ctx context.Context, command ...string) error {
	if output, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, output)
	}
	return nil
}
