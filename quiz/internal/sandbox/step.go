package sandbox

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/sim/kit/text"
)

// step is one command while it runs. A verb checks all of it before it makes a call, so that an error changes nothing.
type step struct {
	*world
	sandbox  *Sandbox
	verb     *verb
	args     []word
	settings []setting
	err      error // the first fault in the value of a setting

	said        []text.Para
	code        sdk.Code
	acted, quit bool
}

// mistake is the error of a command that is not understood.
func mistake(format string, args ...any) error { return fmt.Errorf(format, args...) }

// impossible is the error of a command that is understood, but for which no call can be made.
type impossible struct{ error }

func cannot(format string, args ...any) error { return impossible{fmt.Errorf(format, args...)} }

func sentenceError(err error) error { return errors.New(sentence(err.Error())) }

func (st *step) say(format string, args ...any) {
	st.said = append(st.said, text.Literal(text.Normal, format, args...))
}

func (st *step) show(code sdk.Code) { st.code = st.code.Then(code) }

// declare shows the code that makes a sender, a receiver or a queue client, unless that is the one that was last shown.
func (st *step) declare(c *client, variable string, code sdk.Code) {
	if st.noteDeclared(c.name, variable, code) {
		st.show(code)
	}
}

// noteDeclared remembers the code that last made a client's variable, and reports whether it differs from the one before.
func (w *world) noteDeclared(client, variable string, code sdk.Code) (isNew bool) {
	key, made := declaration{client, variable}, strings.Join(code.CSharp, "\n")
	isNew, w.shown[key] = w.shown[key] != made, made
	return isNew
}

func (st *step) usage() error {
	return mistake("Write it as: %s. For example: %s", st.verb.usage, st.verb.lastExample())
}

func (st *step) wantArgs(least, most int) error {
	switch {
	case len(st.args) < least:
		return st.usage()
	case len(st.args) > most:
		extra := st.args[most].text
		if key, found := findKey(st.verb.keysFor(st.world, st.args), strings.Trim(extra, ":-")); found {
			return mistake("Write a setting with \"=\", as in %s=%s.", key.Name, exampleValue(key))
		}
		return mistake("%s is one word too many. Write it as: %s", quote(extra), st.verb.usage)
	}
	return nil
}

// skipWord drops a word such as "from" at one place, so that "receive from orders" is understood.
func (st *step) skipWord(i int, names ...string) {
	if i < len(st.args)-1 && st.args[i].is(names...) && st.Entity(st.args[i].text) == nil {
		st.args = slices.Delete(st.args, i, i+1)
	}
}
