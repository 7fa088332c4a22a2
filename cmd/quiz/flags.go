package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"example.com/queuelab/quiz"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
)

// flags holds what the commands share.
type flags struct {
	plain         bool
	seed          uint64
	count         int
	topics, banks []string
	exam          examName
	timeLimit     timeLimit
	thai          thaiFlag
	language      string
}

func (f *flags) register(root *cobra.Command) {
	set := root.PersistentFlags()
	set.BoolVar(&f.plain, "plain", false, "go line by line (the default without a terminal)")
	set.Uint64Var(&f.seed, "seed", 0, "repeat a choice and order of questions (default: random)")
	set.IntVar(&f.count, "count", 0, "how many questions (default: practice and predict 10, review 20, exam 50)")
	set.StringArrayVar(&f.topics, "topic", nil, "only these `topics`, with commas between them")
	set.Var(&f.exam, "exam", "only questions for az-204 or ai-200")
	set.StringArrayVar(&f.banks, "bank", nil, "use this YAML or Markdown `file`, or folder; may be repeated")
	set.StringVar(&f.language, "language", "", "show code in csharp or python; it is remembered")
	_ = root.RegisterFlagCompletionFunc("language", cobra.FixedCompletions(quiz.Languages(), cobra.ShellCompDirectiveNoFileComp))
	set.Var(&f.thai, "lang", "th gives the glossary and each lesson's closing lines in Thai (default en)")
	_ = root.RegisterFlagCompletionFunc("lang", cobra.FixedCompletions([]string{"en", "th"}, cobra.ShellCompDirectiveNoFileComp))
	_ = root.RegisterFlagCompletionFunc("seed", cobra.NoFileCompletions)
	_ = root.RegisterFlagCompletionFunc("count", cobra.NoFileCompletions)
	_ = root.RegisterFlagCompletionFunc("topic", f.completeTopic)
	_ = root.RegisterFlagCompletionFunc("exam", cobra.FixedCompletions(quiz.Exams(), cobra.ShellCompDirectiveNoFileComp))
}

// completeTopic completes the last of the topics typed so far.
func (f *flags) completeTopic(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
	var completions []string
	if topics, err := quiz.Topics(f.banks); err == nil {
		before := typed[:strings.LastIndex(typed, ",")+1]
		chosen, prefix := strings.Split(before, ","), strings.ToLower(typed[len(before):])
		for _, topic := range topics {
			if strings.HasPrefix(strings.ToLower(topic), prefix) && !slices.Contains(chosen, topic) {
				completions = append(completions, before+topic)
			}
		}
	}
	return completions, cobra.ShellCompDirectiveNoFileComp
}

// options joins the flags with this process's files and environment.
func (f *flags) options() quiz.Options {
	return quiz.Options{
		Banks: f.banks, Topics: f.topics, Exam: string(f.exam), Count: f.count, TimeLimit: time.Duration(f.timeLimit),
		Seed: f.seed, Language: f.language, Thai: bool(f.thai),
		Home: progressFolder(), Colour: os.Getenv("NO_COLOR") == "",
		In: os.Stdin, Typed: isTerminal(os.Stdin), Out: os.Stdout, Notices: os.Stderr,
	}
}

// progressFolder returns $QUEUELAB_HOME, or queuelab in the user's configuration folder, or else "".
func progressFolder() string {
	if home := os.Getenv("QUEUELAB_HOME"); home != "" {
		return home
	}
	config, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(config, "queuelab")
}

func (f *flags) newQuiz(cmd *cobra.Command) (*quiz.Quiz, error) {
	if cmd.Flags().Changed("count") && f.count < 1 {
		return nil, usageError(cmd, fmt.Errorf("--count is %d; give 1 or more", f.count))
	}
	if !cmd.Flags().Changed("seed") {
		f.seed = rand.Uint64()
	}
	if len(f.banks) == 0 {
		debug.SetGCPercent(400) // The built-in bank is small, and garbage collection would take a third of the start-up time.
	}
	options := f.options()
	if options.Typed && isTerminal(os.Stdout) {
		options.Edit = edit
	}
	if !f.plain && options.Typed && isTerminal(os.Stdout) && os.Getenv("TERM") != "dumb" {
		options.Width, _, _ = term.GetSize(int(os.Stdout.Fd()))
		var err error
		options.Screen, err = tcell.NewScreen()
		if err != nil {
			cmd.PrintErrf("quiz: This terminal is not known (%v), so the quiz runs line by line.\n", err)
		}
	}
	return quiz.New(options)
}

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// examName is one of the exams, however it was spelt: AZ-204, az204.
type examName string

func (e *examName) String() string { return string(*e) }
func (e *examName) Type() string   { return "name" }

func (e *examName) Set(typed string) error {
	bare := strings.NewReplacer("-", "", " ", "", "_", "").Replace
	i := slices.IndexFunc(quiz.Exams(), func(exam string) bool { return strings.EqualFold(bare(exam), bare(typed)) })
	if i < 0 {
		return errors.New("use " + text.List(quiz.Exams(), "or"))
	}
	*e = examName(quiz.Exams()[i])
	return nil
}

// timeLimit is a duration above zero.
type timeLimit time.Duration

func (t *timeLimit) String() string { return "" }
func (t *timeLimit) Type() string   { return "duration" }

func (t *timeLimit) Set(typed string) error {
	limit, err := units.ParseDuration(typed)
	if err != nil || limit <= 0 || limit > 24*time.Hour {
		return errors.New("give a time of up to 24h with its unit, such as 100m or 1h40m")
	}
	*t = timeLimit(limit)
	return nil
}

// thaiFlag is whether --lang names Thai, in any usual way: th, TH, th-TH, th_TH.UTF-8, thai.
type thaiFlag bool

func (t *thaiFlag) String() string { return "" }
func (t *thaiFlag) Type() string   { return "code" }

func (t *thaiFlag) Set(typed string) error {
	code, _, _ := strings.Cut(strings.ReplaceAll(strings.ToLower(typed), "_", "-"), "-")
	switch code {
	case "th", "thai", "ไทย":
		*t = true
	case "en", "english":
		*t = false
	default:
		return errors.New("use en or th; for the language of the code, use --language")
	}
	return nil
}
