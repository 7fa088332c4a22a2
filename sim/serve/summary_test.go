package serve_test

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/scenariotest"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

// job is a Storage message as a Get gives it.
type job struct {
	ID      string `xml:"QueueMessage>MessageId"`
	Receipt string `xml:"QueueMessage>PopReceipt"`
}

func startJobs(t *testing.T, more string) *lab {
	const queues = "queues:\n  jobs: {service: storage}\n  other: {service: storage}\n"
	return startLab(t, serve.Config{Scenario: scenariotest.Variants(t, queues+more)[0]})
}

func (l *lab) getJob() (j job) {
	_, reply := l.onMessages(http.MethodGet, "jobs", "?visibilitytimeout=3600", "")
	require.NoError(l.t, xml.Unmarshal([]byte(reply), &j))
	return j
}

func (l *lab) callOn(j job, method, query string) int {
	status, _ := l.onMessages(method, "jobs", "/"+j.ID+"?popreceipt="+url.QueryEscape(j.Receipt)+query, "")
	return status
}

func (l *lab) report(j job) { l.post("/done", fmt.Sprintf(`{"id": %q}`, j.ID)) }

// summaryText is the summary as one line.
func (l *lab) summaryText() (text string, missed int) {
	summary, err := l.Summary()
	require.NoError(l.t, err)
	return strings.Join(strings.Fields(summary.Text(80)), " "), summary.Missed()
}

func TestReportsDecideWhatIsLostAndWhatIsDoneTwice(t *testing.T) {
	l := startJobs(t, "expect: {lost: 0, duplicateRuns: 0}\n")
	l.put("jobs", "never done")
	l.put("jobs", "done twice")
	l.callOn(l.getJob(), http.MethodDelete, "")
	text, missed := l.summaryText()
	assert.Zero(t, missed)
	assert.Contains(t, text, "The program reported no work")
	assert.Contains(t, text, `"/done", json={"id": message.id})`)

	l.report(l.getJob())
	l.post("/skip", `{"by": "1h"}`)
	again := l.getJob()
	l.report(again)
	l.callOn(again, http.MethodDelete, "")
	assert.Equal(t, []int{1, 1, 1, 0}, l.counts(model.Completed, model.Lost, model.DuplicateRuns, model.Pending))
	text, missed = l.summaryText()
	assert.Equal(t, 2, missed)
	assert.Contains(t, text, "Reports of finished work: 2.")
	assert.Contains(t, text, "Mistake: The program deleted 1 message of jobs, but never reported the work.")
	assert.Contains(t, text, "Note: The work of 1 message of jobs was done more than once")
	assert.NotContains(t, text, "QUEUELAB_URL")
}

func TestAStaleReceiptIsToldWithItsMessage(t *testing.T) {
	l := startJobs(t, "")
	l.put("jobs", "a")
	j := l.getJob()
	require.Equal(t, http.StatusNoContent, l.callOn(j, http.MethodPut, "&visibilitytimeout=3600"))
	require.Equal(t, http.StatusNotFound, l.callOn(j, http.MethodDelete, ""))
	text, _ := l.summaryText()
	assert.Contains(t, text, fmt.Sprintf("stale pop receipt for 1 message of jobs. Message %q", j.ID))
}

func TestAReportThatNamesNoMessageIsRefusedAndTold(t *testing.T) {
	l := startJobs(t, "")
	l.put("jobs", "a")
	j := l.getJob()
	for _, c := range [][2]string{
		{`{"id": "order-1"}`, "no client has received"},
		{`{"id": null}`, "no message id"},
		{fmt.Sprintf(`{"id": %q, "entity": "other"}`, j.ID), "was received from jobs"},
	} {
		status, reply := l.request(http.MethodPost, l.ControlURL()+"/done", c[0])
		assert.Equal(t, http.StatusBadRequest, status)
		assert.Contains(t, reply, c[1])
	}
	text, _ := l.summaryText()
	assert.Contains(t, text, `POST /done refused 3 reports, so that work is not counted. The first: no client has received`)
	l.post("/reset", "")
	text, _ = l.summaryText()
	assert.NotContains(t, text, "refused")
}

func TestTheSummarySaysThatAFaultNeverCame(t *testing.T) {
	l := startJobs(t, "faults:\n  - {outage: storage, at: 1h, for: 1s}\n")
	text, _ := l.summaryText()
	assert.Regexp(t, "never came in this run of .*: outage of storage at 1 h", text)
	l.post("/skip", `{"by": "2h"}`)
	text, _ = l.summaryText()
	assert.NotContains(t, text, "never came")
}
