package sandbox

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var setups = [][]string{
	{}, {"create namespace tier=basic"}, {"create namespace tier=premium geo=disaster-recovery"},
	{"create namespace tier=premium geo=asynchronous", "create storage-account redundancy=GRS lag=10s"},
}

var entities = []string{
	"create queue q lockDuration=10s maxDeliveryCount=2 deadLetteringOnMessageExpiration=true",
	"create queue s requiresSession=true requiresDuplicateDetection=true lockDuration=20s", "create storage-queue sto",
	"create topic t", "create subscription t/a", "create subscription t/b forwardTo=q",
	`create rule t/a r sql="n > 1" action="SET n = n + 1"`, "create client few sas=Send,Listen scope=q expiresAt=1m",
}

// In a template, each word in capitals is replaced by one of its choices.
var (
	templates = []string{
		"send ENTITY x SENDKEY SENDKEY AS", "send q x SENDKEY", "send s x sessionId=a", "send sto x", "send t x n=2",
		"receive ENTITY RECEIVEKEY AS", "receive ENTITY RECEIVEKEY RECEIVEKEY AS", "receive ENTITY AS", "receive q AS", "receive sto AS",
		"SETTLE NUMBER AS", "SETTLE NUMBER", "SETTLE NUMBER ENTITY", "update NUMBER y visibilityTimeout=TIME AS",
		"SETTLE NUMBER popReceipt=NUMBER", "update NUMBER popReceipt=NUMBER AS", "move NUMBER ENTITY", "wait TIME", "PLAIN AS",
		"ONENTITY ENTITY AS", "accept s AS", "accept s a AS", "set-state x AS", "update ENTITY ENTITYKEY AS",
		"create KIND ENTITY ENTITYKEY AS",
		"outage SERVICE TIME", "failover SERVICE", "failover SERVICE planned=true", "show ENTITY", "show NUMBER",
		"delete rule t/a $Default AS",
	}
	choices = map[string][]string{
		"ENTITY": {"q", "s", "sto", "t", "t/a", "t/b", "q/dlq", "t/a/dlq", "q/$transfer/$deadletterqueue", "new"},
		"AS":     {"", "", "", "as=ann", "as=few"},
		"SENDKEY": {
			"", "", "sessionId=a", "sessionId=b", "messageId=m", "ttl=5s", "delay=10s", "count=3", "batch=true", "n=2", "n=x", "size=300KB",
			"replyTo=q", "replyToSessionId=a", "partitionKey=k", "encoding=base64",
		},
		"RECEIVEKEY": {
			"", "count=3", "wait=15s", "mode=receive-and-delete", "prefetchCount=2", "prefetchCount=0", "sequenceNumber=1",
			"visibilityTimeout=5s",
		},
		"SETTLE":   {"complete", "abandon", "dead-letter", "defer", "renew", "delete", "cancel", "reply"},
		"NUMBER":   {"1", "1", "2", "3", "4", "1-2"},
		"TIME":     {"1s", "5s", "11s", "3m", "6m"},
		"PLAIN":    {"begin", "begin crossEntity=true", "commit", "commit", "rollback", "crash", "close", "get-state", "renew session"},
		"ONENTITY": {"peek", "accept", "delete", "clear"},
		"ENTITYKEY": {"", "forwardTo=q", "forwardTo=t", "forwardDeadLetteredMessagesTo=s", "status=Disabled", "status=Active",
			"lockDuration=5s", "autoDeleteOnIdle=5m", "autoDeleteOnIdle=5m", "enablePartitioning=true"},
		"KIND":    {"queue", "topic", "subscription", "storage-queue"},
		"SERVICE": {"", "servicebus", "storage"},
	}
	oddWords = []string{"", `""`, `"`, "=", "as=", "-", "#", "0", "99999999999999999999", "/", "%d", "{a|b}", "ไทย", "\xff", "to",
		"as", "rule"}
)

func drawCommand(t *rapid.T) string {
	words := strings.Fields(rapid.SampledFrom(templates).Draw(t, "template"))
	for i, w := range words {
		at := strings.IndexByte(w, '=') + 1
		if options := choices[w[at:]]; options != nil {
			words[i] = w[:at] + rapid.SampledFrom(options).Draw(t, w)
		}
	}
	if rapid.IntRange(0, 7).Draw(t, "garble") == 7 {
		odd := rapid.OneOf(rapid.SampledFrom(oddWords), rapid.SampledFrom(verbNames()), rapid.StringN(0, 8, -1)).Draw(t, "odd")
		at := rapid.IntRange(0, len(words)-1).Draw(t, "at")
		words = slices.Replace(words, at, at+rapid.IntRange(0, len(words)-at).Draw(t, "replaced"), odd)
	}
	return strings.Join(words, " ")
}

func seed(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
}

func view(s *Sandbox, reply Reply) string {
	return oneLine(slices.Concat(reply.Said, s.State())...) + " at " + s.Now()
}

// Two sandboxes get the same commands. One also gets others, which it undoes or does not understand.
func TestRandomCommandsKeepTheLedgerWholeAndUndoLeavesNoTrace(t *testing.T) {
	seed(t)
	rapid.Check(t, func(t *rapid.T) {
		plain, undone := New(CSharp), New(CSharp)
		for _, command := range slices.Concat(rapid.SampledFrom(setups).Draw(t, "setup"), entities) {
			plain.Run(command)
			undone.Run(command)
		}
		for range 60 {
			if rapid.IntRange(0, 5).Draw(t, "detour") == 5 {
				before, detour := len(undone.history), drawCommand(t)
				if !strings.Contains(detour, "undo") {
					undone.Run(detour)
				}
				if len(undone.history) > before {
					undone.Run("undo")
				}
			}
			command := drawCommand(t)
			plain.Completions(command)
			reply := plain.Run(command)
			shown := view(plain, reply)
			require.Equal(t, shown, view(undone, undone.Run(command)), command)
			require.NotRegexp(t, `%!\w?\(`, shown+oneLine(reply.Code...), "a format is wrong: %s", command)
			require.NotContains(t, shown, "the call is not allowed here", command)
			require.True(t, len(reply.Said) > 0 || reply.Quit || !reply.Acted, command)
			_, err := plain.world.Result()
			require.NoError(t, err, command)
			for _, e := range plain.world.Entities() {
				require.Len(t, plain.world.Contents(e.Name), plain.world.Census(e.Name).Total(), command)
			}
		}
	})
}
