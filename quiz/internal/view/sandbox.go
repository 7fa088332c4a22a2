package view

import (
	"slices"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/sim/kit/text"
)

// SandboxIntro gives a new learner their first commands.
func SandboxIntro() []text.Para {
	paras := []text.Para{
		text.Literal(text.Normal, "These are Service Bus and Storage queues, simulated. The clock moves only when you wait. Try:"), gap,
	}
	for _, command := range []string{"create queue orders", `send orders "first"`, "receive orders", "wait 61s", "complete 1"} {
		paras = append(paras, text.Literal(text.Code, "%s", command).After("  ", text.Normal))
	}
	return append(paras, gap,
		text.Literal(text.Normal, "help lists every command, undo takes one back, and lookup TERM explains a term."))
}

// Typed repeats a command in a transcript.
func Typed(command string) text.Para {
	return text.Literal(text.Strong, "%s", command).After("> ", text.Accent)
}

// Reply gives what a command did, and the SDK call that does the same.
func Reply(reply sandbox.Reply) []text.Para { return Indented(slices.Concat(reply.Said, reply.Code)) }

// Indented moves paragraphs under a command.
func Indented(paras []text.Para) []text.Para {
	indented := make([]text.Para, len(paras))
	for i, para := range paras {
		indented[i] = para.After("  "+para.Lead.Text, para.Lead.Tone)
	}
	return indented
}
