package view

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/code"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/toolchain"
	"example.com/queuelab/sim/kit/text"
)

// RunStatus says in one short line how a run is going, or how it went.
func RunStatus(run learning.Run) text.Para {
	switch {
	case run.Stage == learning.Building:
		return text.Literal(text.Accent, "Building your program…")
	case run.Stage == learning.Running:
		return text.Literal(text.Accent, "Running your program…")
	case run.Passed():
		return text.Literal(text.Good, "Solved: every goal is met.")
	case run.Verdict != nil:
		goals := run.Verdict.Goals
		met := slices.DeleteFunc(slices.Clone(goals), func(goal code.Goal) bool { return !goal.Met })
		return text.Literal(text.Bad, "Not yet: %d of %s met.", len(met), text.Plural(len(goals), "goal"))
	case run.CompileError() != nil:
		return text.Literal(text.Bad, "Not yet: the program does not compile.")
	}
	return text.Literal(text.Warning, "The program could not be run.")
}

// RunReport gives a finished run: the goals, what happened to the messages, the output and, if it passed, why that works.
func RunReport(e *learning.Exercise, run learning.Run) []text.Para {
	paras := []text.Para{RunStatus(run), gap}
	if err := run.CompileError(); err != nil {
		return append(paras, toolOutput(err.Output))
	} else if run.Err != nil {
		return append(paras, Setup(run.Err)...)
	}
	for _, goal := range run.Verdict.Goals {
		mark, tone := "missed  ", text.Bad
		if goal.Met {
			mark, tone = "met     ", text.Good
		}
		paras = append(paras, text.Literal(text.Normal, "%s", goal.Text).After(mark, tone))
		if !goal.Met && goal.Why != "" {
			paras = append(paras, text.Literal(text.Warning, "%s", goal.Why).After("        ", text.Normal))
		}
	}
	section := func(heading string, content ...text.Para) {
		paras = append(append(paras, gap, text.Literal(text.Accent, "%s", heading)), content...)
	}
	if run.Passed() {
		section("Why it works", text.Markdown(e.Debrief(e.Language)))
	}
	if messages := run.Verdict.Messages; len(messages) > 0 {
		section("What happened to the messages")
		for _, line := range messages {
			paras = append(paras, toolOutput(line))
		}
	}
	if strings.TrimSpace(run.Verdict.Output) != "" {
		section("What your program printed", toolOutput(run.Verdict.Output))
	}
	if run.Verdict.Ending != "" {
		paras = append(paras, gap, text.Literal(text.Normal, "%s", run.Verdict.Ending))
	}
	return paras
}

// toolOutput is indented, so that no line of it can pass for one of ours.
func toolOutput(output string) text.Para {
	return text.Literal(text.Normal, "%s", strings.TrimRight(output, "\r\n")).After("  ", text.Normal)
}

// Setup says why no program could be run, with any commands that mend it.
func Setup(err error) []text.Para {
	setup, ok := errors.AsType[*toolchain.SetupError](err)
	if !ok {
		return Failure(err)
	}
	paras := []text.Para{text.Literal(text.Normal, "%s", setup.Problem)}
	for _, command := range setup.Commands {
		paras = append(paras, commandLine(command))
	}
	if setup.Output != "" {
		paras = append(paras, gap, toolOutput(setup.Output))
	}
	return paras
}

// RunRow is a finished run's line in a check of all exercises.
func RunRow(e *learning.Exercise, run learning.Run) text.Para {
	state, tone, reason := "not yet", text.Bad, ": it does not compile"
	if run.Passed() {
		state, tone, reason = "solved", text.Good, ""
	} else if run.Verdict != nil {
		missed := run.Verdict.Goals[slices.IndexFunc(run.Verdict.Goals, func(goal code.Goal) bool { return !goal.Met })]
		reason = ": missed " + `"` + missed.Text + `"`
	}
	return text.Literal(text.Normal, "%s%s", e.ID, reason).After(fmt.Sprintf("%2d  %-7s  ", e.Number, state), tone)
}
