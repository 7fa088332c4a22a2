// Package browser_test opens the reports in headless Chromium. It is a module of its own, so that users build no
// browser driver; .ci/checks/pages.sh runs it.
package browser_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var screenshots = flag.String("screenshots", "", "save pictures of each page in this `folder`")

// commands make the pages that the built-in scenarios do not: crowded, empty and hostile ones, and sweeps.
var commands = map[string]string{
	"crowded": "run ../testdata/crowded.yaml --replications 3",
	"empty":   "run ../testdata/empty.yaml",
	"markup":  "run ../testdata/markup.yaml",
	"served":  "serve ../testdata/markup.yaml --port 0 --storage-port 0 --simulate <i>shop</i> --set until=1500ms",
	"sweep-line": "sweep load-leveling --variant average,storage-average --vary consumers.worker.concurrency=6..36:3 " +
		"--require latencyP99<5s --minimize concurrency --replications 3",
	"sweep-heat": "sweep prefetch --variant long --vary consumers.tagger.prefetchCount=0,2,5,10,20,50 " +
		"--vary consumers.tagger.concurrency=1..8:x2 --require lockLost=0 --minimize lastRunEnd",
	"sweep-failing": "sweep ../../study/testdata/sweeps/expiring.yaml --vary consumers.worker.concurrency=1..10 " +
		"--require latencyP99<2s --minimize concurrency",
	"sweep-waiting": "sweep ../../study/testdata/sweeps/starved-subscription.yaml --vary consumers.refunds.instances=1..6 " +
		"--vary consumers.refunds.work=1s,2s --require entities.events/refunds.latencyP99<5s",
	"waiting":       "run ../../study/testdata/sweeps/starved-subscription.yaml --replications 2",
	"sweep-crowded": "sweep ../testdata/crowded.yaml --vary consumers.worker.instances=1..4",
	"sweep-dense":   "sweep ../testdata/markup.yaml --variant =1+1 --vary servicebus.latency=10ms..700ms:10ms --vary seed=1..8",
	"sweep-empty": "sweep ../testdata/empty.yaml --vary consumers.worker.concurrency=1..3 --vary seed=1,2 " +
		"--metric lost,latencyP99",
	"sweep-flat": "sweep ../testdata/empty.yaml --vary consumers.worker.concurrency=1..3 --metric lost,latencyP99",
}

func writePages(t *testing.T) []string {
	folder := t.TempDir()
	simulate := filepath.Join(folder, "simulate")
	out, err := exec.Command("go", "build", "-C", "../../..", "-o", simulate, "./cmd/simulate").CombinedOutput()
	require.NoError(t, err, "%s", out)
	run := func(args ...string) {
		out, err := exec.Command(simulate, args...).CombinedOutput()
		// Exit code 1 is a missed expectation, which other tests cover.
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 1 {
			require.NoError(t, err, "%s: %s", args, out)
		}
	}
	run("report", "-o", folder)
	for name, command := range commands {
		run(append(strings.Fields(command), "-o", filepath.Join(folder, name+".html"))...)
	}
	pages, err := filepath.Glob(filepath.Join(folder, "*.html"))
	require.NoError(t, err)
	require.Greater(t, len(pages), len(commands)+29)
	return pages
}

// tab records the requests, errors and dialogs of a page.
type tab struct {
	context.Context
	mutex    sync.Mutex
	requests []string
	problems []string
}

func openTab(t *testing.T) *tab {
	path, err := exec.LookPath("chromium")
	require.NoError(t, err, "install Chromium, or run .ci/checks/pages.sh")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.StartTimeout(time.Minute), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	if os.Geteuid() == 0 {
		options = append(options, chromedp.NoSandbox)
	}
	browser, quit := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(quit)
	tab := new(tab)
	var closeTab context.CancelFunc
	tab.Context, closeTab = chromedp.NewContext(browser, chromedp.WithListener(tab.record))
	t.Cleanup(closeTab)
	return tab
}

func (b *tab) record(event any) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			b.requests = append(b.requests, e.Request.URL)
		}
	case *log.EventEntryAdded:
		b.problems = append(b.problems, e.Entry.Text)
	case *runtime.EventConsoleAPICalled, *runtime.EventExceptionThrown, *page.EventJavascriptDialogOpening:
		b.problems = append(b.problems, fmt.Sprintf("%T", e))
	}
}

// take returns what was recorded since it was last called.
func (b *tab) take() (requests, problems []string) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	requests, problems, b.requests, b.problems = b.requests, b.problems, nil, nil
	return requests, problems
}

func (b *tab) show(t *testing.T, width int64, scheme string) {
	_, err := chromedp.Call(b, emulation.SetEmulatedMedia,
		emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
	require.NoError(t, err)
	require.NoError(t, chromedp.Do(b, chromedp.EmulateViewport(width, 800)))
}

// faults lists what is wrong with the page as it is laid out now.
func (b *tab) faults(t *testing.T) []string {
	script, err := os.ReadFile("faults.js")
	require.NoError(t, err)
	faults, err := chromedp.Run(b, chromedp.Evaluate[[]string](string(script)))
	require.NoError(t, err)
	return faults
}

func (b *tab) save(t *testing.T, name string, picture chromedp.Action[[]byte]) {
	if *screenshots != "" {
		bytes, err := chromedp.Run(b, picture)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(*screenshots, name), bytes, 0o666))
	}
}

func TestPages(t *testing.T) {
	pages, tab := writePages(t), openTab(t)
	require.NoError(t, chromedp.Do(tab, chromedp.Navigate("about:blank")))
	for _, path := range pages {
		name := strings.TrimSuffix(filepath.Base(path), ".html")
		t.Run(name, func(t *testing.T) {
			require.NoError(t, chromedp.Do(tab, chromedp.Navigate("file://"+path)))
			for _, view := range []struct {
				name, scheme string
				width        int64
			}{{"desk", "light", 1100}, {"phone", "dark", 375}} {
				tab.show(t, view.width, view.scheme)
				tab.save(t, name+"-"+view.name+".png", chromedp.FullScreenshot(100))
				assert.Empty(t, tab.faults(t), view.name)
			}
			tab.save(t, name+".pdf", chromedp.PrintToPDF())
			requests, problems := tab.take()
			assert.Equal(t, []string{"file://" + path}, requests)
			assert.Empty(t, problems)
		})
	}
}

func TestTheChecksNoticeABadPage(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bad.html")
	require.NoError(t, os.WriteFile(path, []byte(`<img src="missing.png"><p style="width: 900px">wide</p>
		<svg><text y="20">over</text><text y="22">under</text></svg><script>console.error("boo")</script>`), 0o666))
	tab := openTab(t)
	require.NoError(t, chromedp.Do(tab, chromedp.Navigate("file://"+path)))
	tab.show(t, 375, "light")
	faults := strings.Join(tab.faults(t), "\n")
	for _, want := range []string{"scrolls sideways", "active content: SCRIPT", "labels collide"} {
		assert.Contains(t, faults, want)
	}
	requests, problems := tab.take()
	assert.Len(t, requests, 2)
	assert.NotEmpty(t, problems)
}
