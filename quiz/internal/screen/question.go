package screen

import (
	"fmt"
	"slices"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/quiz/internal/learning"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
)

// A form is the page on which a question is answered, one part at a time.
type form struct {
	*page
	item *learning.Item
	// part is the part being answered; past the last one if all are locked.
	part int
	// picks is the part's answer so far. Enter stores it in the item's response.
	picks []int
	// answerHidden hides an open question's answer until the learner has thought about it.
	answerHidden bool
	// sameCase says that the question before had this case study too, and readingCase shows it in place of the question.
	sameCase, readingCase bool
	// shown holds the options of the part that have been on the screen. Only those can be picked.
	shown map[int]bool
	// taskRow is the row above the options, which holds the task or the reminder.
	taskRow int
	// reminder says why Enter did nothing.
	reminder string
	// onAccept is called when a part is answered, and submitted is set after the last.
	onAccept  func()
	submitted bool
}

// newForm makes the page for an item. The mode's own keys follow those for answering.
func newForm(title string, item, previous *learning.Item, modeKeys func() []tui.Key) *form {
	f := &form{
		item: item, answerHidden: item.Type == bank.Open, onAccept: func() {},
		sameCase: previous != nil && previous.Case == item.Case,
	}
	f.page = &page{
		title: title, build: f.layOut, onClick: f.click, onMove: f.pickUnderCursor, onOtherKey: f.scrollToUnseen,
		keys: func() []tui.Key {
			f.noteShown()
			if f.readingCase {
				return f.caseKeys()
			}
			return slices.Concat(f.answerKeys(), f.caseKeys(), modeKeys())
		},
	}
	f.goTo(max(item.FirstOpenPart(), 0))
	return f
}

func (f *form) goTo(part int) {
	for part < len(f.item.Parts) && f.item.Locked(part) {
		part++
	}
	f.part, f.picks, f.reminder = part, slices.Clone(f.item.Response.Picks(part)), ""
	f.cursor, f.scrollToAnchor = noCursor, true
	f.shown, f.body = map[int]bool{}, body{} // The latest frame had another part's options.
	if len(f.picks) > 0 {
		f.cursor = f.picks[0]
	}
}

func (f *form) locked() bool { return f.part == len(f.item.Parts) }

func (f *form) picksNeeded() int { return len(f.item.Parts[f.part].Key()) }

// noteShown records the options that the latest frame had in view. One that is taller than the window counts by its start.
func (f *form) noteShown() {
	top, end := f.pager.Top, f.pager.Top+f.pager.Height
	for option, rows := range f.body.choices {
		if rows.first >= top && min(rows.end, rows.first+f.pager.Height) <= end {
			f.shown[option] = true
		}
	}
}

// reveal scrolls to all the options or, if they do not fit, to one of them.
func (f *form) reveal(option int) {
	if choices := f.body.choices; option < len(choices) {
		f.pager.Reveal(f.taskRow, choices[len(choices)-1].end)
		f.pager.Reveal(choices[option].first, choices[option].end)
	}
}

// scrollToUnseen makes an arrow key scroll while the next option has not been shown, since reaching it would pick it.
func (f *form) scrollToUnseen(event *tcell.EventKey) bool {
	by := map[tcell.Key]int{tcell.KeyUp: -1, tcell.KeyDown: 1}[event.Key()]
	if by == 0 || f.shown[f.cursor+by] && !f.readingCase {
		return false
	}
	f.pager.Scroll(by)
	return true
}

func (f *form) caseKeys() []tui.Key {
	turn := func() { f.readingCase, f.scrollToAnchor = !f.readingCase, true }
	switch {
	case f.item.Case == nil:
		return nil
	case f.readingCase:
		return []tui.Key{
			tui.Hint("↑↓", "scroll"), tui.Enter("the question", turn), tui.Letter('?', "", turn).Hidden(), tui.Escape("", turn).Hidden(),
		}
	}
	return []tui.Key{tui.Letter('?', "case study", turn)}
}

func (f *form) answerKeys() []tui.Key {
	switch {
	case f.answerHidden:
		return []tui.Key{tui.Enter("show the answer", func() { f.answerHidden, f.scrollToAnchor = false, true })}
	case f.locked():
		return []tui.Key{tui.Enter("next", f.submit)}
	}
	options := len(f.item.Parts[f.part].Options)
	keys := append(choiceKeys(options, f.toggle), tui.Hint("a-"+view.Letter(options-1), "pick"), tui.Hint("↑↓", "move"))
	space := tui.Letter(' ', "pick", func() { f.toggle(max(f.cursor, 0)) }).Hidden()
	if f.picksNeeded() > 1 {
		space.Label = "Space"
	}
	keys = append(keys, space, tui.Enter("answer", f.accept))
	if f.item.Type == bank.Series || f.item.Type == bank.Open {
		keys = append(keys, tui.Letter('y', "", func() { f.toggle(0) }).Hidden(), tui.Letter('n', "", func() { f.toggle(1) }).Hidden())
	}
	if f.part > 0 && !f.item.Locked(f.part-1) {
		keys = append(keys, tui.Code(tcell.KeyBackspace, "Bksp", "previous part", func() {
			f.savePicks()
			f.goTo(f.part - 1)
		}))
	}
	return keys
}

func (f *form) toggle(option int) {
	f.reveal(option)
	if !f.shown[option] {
		f.reminder = "Read the options first, and then pick."
		return
	}
	f.cursor, f.reminder = option, ""
	switch at := slices.Index(f.picks, option); {
	case f.picksNeeded() == 1:
		f.picks = []int{option}
	case at >= 0:
		f.picks = slices.Delete(f.picks, at, at+1)
	case len(f.picks) < f.picksNeeded():
		f.picks = append(f.picks, option)
	default:
		f.reminder = fmt.Sprintf("Only %d: pick one again to take it back.", f.picksNeeded())
	}
}

// pickUnderCursor makes the pick follow the cursor where only one is needed, as with radio buttons.
func (f *form) pickUnderCursor(option int) {
	if f.picksNeeded() == 1 {
		f.toggle(option)
	}
}

// click picks an option; where only one is needed, a second click answers with it.
func (f *form) click(option int) {
	f.shown[option] = true
	if f.picksNeeded() == 1 && slices.Contains(f.picks, option) {
		f.accept()
		return
	}
	f.toggle(option)
}

func (f *form) accept() {
	short := fmt.Sprintf("That is %d of %d. Pick more, or press Enter again to give just that.", len(f.picks), f.picksNeeded())
	switch {
	case len(f.picks) == 0:
		f.reminder = "Pick an answer first."
		f.reveal(0)
	case len(f.picks) < f.picksNeeded() && f.reminder != short:
		f.reminder = short
	default:
		f.item.Response[f.part] = f.picks
		f.onAccept()
		f.goTo(f.part + 1)
		if f.locked() {
			f.submit()
		}
	}
}

func (f *form) submit() {
	f.submitted = true
	f.close()
}

// savePicks records picks that were not confirmed, and reports whether that changed anything.
// A proposal is left out, because an answer to it is final.
func (f *form) savePicks() bool {
	if f.locked() || f.item.Type == bank.Series || slices.Equal(f.picks, f.item.Response[f.part]) {
		return false
	}
	f.item.Response[f.part] = slices.Clone(f.picks)
	return true
}

// layOut puts the case study above the question if both fit, and otherwise says which key shows it.
func (f *form) layOut(b *body) {
	empty := *b
	b.add(view.Case(f.item.Question)...)
	if f.readingCase {
		return
	}
	f.layOutQuestion(b)
	if f.item.Case == nil || len(b.rows) <= f.pager.Height {
		return
	}
	*b = empty
	clear(b.links)
	const first, again = "Case study: %s. Press ? and read it first.", "Case study: %s, as before. Press ? to read it again."
	if f.sameCase || f.part > 0 {
		b.add(text.Literal(text.Accent, again, f.item.Case.Title), text.Para{})
	} else {
		b.add(text.Literal(text.Accent, first, f.item.Case.Title), text.Para{})
	}
	f.layOutQuestion(b)
}

func (f *form) layOutQuestion(b *body) {
	b.add(view.Prompt(view.Filled(f.item, f.part))...)
	if f.item.Type == bank.Completion {
		for i, row := range b.rows {
			b.rows[i] = row.Highlight(view.Blank(f.item.Parts[f.part]))
		}
	}
	if f.answerHidden {
		b.add(text.Literal(text.Accent, "Think of your answer, then press Enter."))
		return
	}
	if f.item.Type == bank.Open || f.part > 0 {
		b.anchorHere()
	}
	if f.item.Type == bank.Open {
		b.add(view.ModelAnswer(f.item.Question)...)
	}
	if f.locked() {
		f.layOutEarlierParts(b)
		b.add(text.Literal(text.Accent, "This series is answered, and cannot be changed."))
		return
	}
	f.layOutPart(b)
}

func (f *form) layOutEarlierParts(b *body) {
	for i, part := range f.item.Parts[:f.part] {
		if picks := f.item.Response[i]; len(picks) > 0 {
			b.add(text.Para{Text: part.Label + " → " + part.Options[picks[0]].Text, Markdown: true, Tone: text.Faint})
		}
	}
	if f.part > 0 {
		b.add(text.Para{})
	}
}

func (f *form) layOutPart(b *body) {
	if f.item.Type != bank.Completion || f.item.Code == "" { // Code shows them in its blanks.
		f.layOutEarlierParts(b)
	}
	if f.part > 0 {
		b.anchorHere()
	}
	part := f.item.Parts[f.part]
	f.taskRow = len(b.rows)
	if f.reminder != "" {
		b.add(text.Literal(text.Bad, "%s", f.reminder))
	} else {
		b.add(text.Literal(text.Accent, "%s", view.Task(f.item.Question, f.part)))
	}
	if part.Label != "" {
		b.add(text.Para{Text: part.Label, Markdown: true, Tone: text.Strong})
	}
	for i, option := range part.Options {
		b.addChoice(text.Markdown(option.Text).After(f.box(i)+" "+view.Letter(i)+") ", text.Normal))
	}
	if later := view.Items("Still to match:", f.item.Question, f.part+1); later != nil {
		b.add(text.Para{})
		b.add(later...)
	}
}

// box shows whether an option is picked, and in an ordering at which place.
func (f *form) box(option int) string {
	at := slices.Index(f.picks, option)
	switch {
	case f.picksNeeded() == 1 && at < 0:
		return "( )"
	case f.picksNeeded() == 1:
		return "(•)"
	case at < 0:
		return "[ ]"
	case f.item.Type == bank.Ordering:
		return fmt.Sprintf("[%d]", at+1)
	}
	return "[x]"
}
