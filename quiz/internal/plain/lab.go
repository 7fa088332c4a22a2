package plain

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/queuelab/quiz/internal/exercise"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/showme"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
)

// Labs lists the labs, and runs the one that the learner names.
func (c *Console) Labs(ctx context.Context, labs []*learning.Lab) {
	c.Print(view.LabsIntro(labs), text.Para{})
	for i, lab := range labs {
		c.Print(append(view.LabHeading(labs, i), view.LabRow(lab))...)
	}
	if next := learning.FirstUnsolved(labs); next >= 0 {
		c.say("\nThe next one is lab %d.", labs[next].Number)
	}
	c.write("\n")
	for {
		line, err := c.readAnswer(ctx, "Type a lab's number or name, or quit:", 0, []command{quit})
		if err != nil {
			return
		}
		lab, err := learning.FindLab(labs, line)
		if err == nil {
			c.write("\n")
			c.Lab(ctx, lab)
			return
		}
		c.Print(view.Failure(err)...)
	}
}

// A labConsole is a lab in progress.
type labConsole struct {
	*Console
	lab *learning.Lab
}

const labHelp = `Type one of:
  run           judge the system as it now is
  set N VALUE   change setting N; without a value, put it back
  settings      list them again
  edit          change them in a file
  hint          take one hint
  story, save   after a run: what happened to some messages; the scenario as a file
  quit`

// Lab takes commands until the learner quits or the input ends.
func (c *Console) Lab(ctx context.Context, lab *learning.Lab) {
	w := labConsole{c, lab}
	c.say("Lab: %s (%s)\n ", lab.Title, lab.Level)
	c.Print(view.LabBrief(lab)...)
	w.listSettings()
	c.Print(view.LabHints(lab, 0)...)
	c.say("\n%s", labHelp)
	do := func(word string, run func()) command { return command{word, func() error { run(); return nil }} }
	commands := append([]command{
		do("run", func() { w.run(ctx) }), do("settings", w.listSettings), do("edit", w.edit), do("hint", w.hint), quit,
	}, c.showCommands(ctx, w.show, func() {})...)
	for {
		if _, err := c.readAnswer(ctx, "\nLab command:", 0, commands); err != nil {
			break
		}
		w.set(c.lastLine)
	}
	c.write("\n")
	c.Print(view.LabSummary(lab))
}

func (c labConsole) listSettings() {
	values, err := c.lab.File.Values()
	if err != nil {
		c.Print(view.Failure(err)...)
	}
	c.say("You may change:")
	for i, value := range values {
		setting, about := view.LabSetting(i+1, value)
		c.Print(setting, about)
	}
}

func (c labConsole) run(ctx context.Context) {
	verdict, err := c.lab.Try(ctx)
	if ctx.Err() != nil {
		return
	} else if err != nil {
		c.Print(view.LabError(err)...)
		return
	}
	c.lab.Record(verdict)
	c.WarnIfUnsaved()
	c.Print(view.LabVerdict(c.lab)...)
	if verdict.Passed() {
		c.say("\nType quit to leave, or try another fix.")
	}
}

func (c labConsole) show() (*showme.Show, error) {
	if c.lab.Verdict == nil {
		return nil, errors.New("there is no run to show yet; type run first")
	}
	return c.lab.Show()
}

func (c labConsole) hint() {
	c.takeHint(len(c.lab.HintsTaken()), c.lab.TakeHint, func(from int) []text.Para { return view.LabHints(c.lab, from) })
}

// takeHint prints the hint after those taken or, if none is left, all of them.
func (c *Console) takeHint(taken int, take func() bool, hints func(from int) []text.Para) {
	if !take() {
		c.say("There are no more hints.")
		taken = 0
	}
	c.WarnIfUnsaved()
	c.Print(hints(taken)...)
}

func (c labConsole) edit() {
	file := c.lab.File
	err := file.Create()
	if err == nil && c.learner.Edit != nil {
		err = c.learner.Edit(file.Path())
	}
	if err != nil {
		c.Print(view.Failure(err)...)
	}
	c.say("The settings are in %s. Each run reads it afresh.", file.Path())
}

// assignment is "set 2 1m", "set lockDuration=1m", or either without the set.
var assignment = regexp.MustCompile(`^(?i:(set)\s+)?([^\s:=]+)\s*[:=]?\s*(.*)$`)

func (c labConsole) set(line string) {
	match := assignment.FindStringSubmatch(line)
	if match == nil || match[1] == "" && match[3] == "" {
		c.say("%s", labHelp)
		return
	}
	i := findSetting(c.lab.Settings, match[2])
	if i < 0 {
		c.say("%s is not a setting of this lab. Give its number, from 1 to %d, or its name.", match[2], len(c.lab.Settings))
		return
	}
	file := c.lab.File
	if err := file.Set(c.lab.Settings[i], match[3]); err != nil {
		c.Print(view.LabRejected(err))
		return
	}
	if err := file.SaveError(); err != nil {
		fmt.Fprintln(c.notices, "quiz:", text.Clean(view.LabUnsaved(err)))
	}
	values, _ := file.Values() // Set has just read it.
	setting, _ := view.LabSetting(i+1, values[i])
	c.Print(setting)
}

// findSetting takes a number, a path, or the end of just one path. It returns -1 for anything else.
func findSetting(settings []exercise.Setting, name string) int {
	var found []int
	for i, setting := range settings {
		if name == strconv.Itoa(i+1) || strings.HasSuffix("."+strings.ToLower(setting.Path), "."+strings.ToLower(name)) {
			found = append(found, i)
		}
	}
	if len(found) != 1 {
		return -1
	}
	return found[0]
}
