package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/gdamore/tcell/v2"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/tui"
	"example.com/queuelab/sim/model"
)

// listingTime is how often the list of messages takes in new ones. Their states are always those of the present.
const listingTime = 500 * time.Millisecond

// inspector lists the latest messages, oldest first, and opens the one that the user picks.
type inspector struct {
	live    *Live
	input   tui.Input
	pager   tui.Pager
	opened  *textOverlay // nil while the list is shown
	run     *liveRun     // that the list is of
	listed  []*messageRecord
	listAt  time.Time
	cursor  int
	isEmpty bool // there is no message at all
}

// relist keeps the cursor on its message. With none, it goes to the one that a user most likely wants.
func (k *inspector) relist() {
	var chosen *messageRecord
	if len(k.listed) > 0 {
		chosen = k.listed[k.cursor]
	}
	type entry struct {
		record   *messageRecord
		snapshot messageRecord // for a search that takes no lock
	}
	var entries []entry
	k.live.with(func(run *liveRun) {
		if run != k.run {
			k.run, chosen = run, nil
		}
		for _, m := range run.records.all() {
			entries = append(entries, entry{m, *m})
		}
	})
	k.isEmpty, k.listAt, k.listed, k.cursor = len(entries) == 0, time.Now(), nil, -1
	words := strings.Fields(strings.ToLower(k.input.String()))
	entries = slices.DeleteFunc(entries, func(e entry) bool { return !e.snapshot.matches(words) })
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.snapshot.serial, b.snapshot.serial) })
	for i, e := range entries {
		k.listed = append(k.listed, e.record)
		isHeld := e.snapshot.state == model.Locked || e.snapshot.state == model.Hidden
		if k.cursor < 0 && (chosen == nil && isHeld || chosen != nil && e.snapshot.serial >= chosen.serial) {
			k.cursor = i
		}
	}
	if k.cursor < 0 {
		k.cursor = max(len(k.listed)-1, 0)
	}
}

func (m *messageRecord) matches(words []string) bool {
	if len(words) == 0 {
		return true
	}
	state, _ := m.stateWord()
	own := strings.ToLower(m.id + " " + m.entityName + " " + state)
	return !slices.ContainsFunc(words, func(word string) bool {
		return !strings.Contains(own, word) && (m.content == nil || !m.content.mentions(word))
	})
}

func (m *messageRecord) stateWord() (string, text.Tone) {
	switch {
	case m.fate == fates[model.EventComplete] || m.fate == deletedFate:
		return m.fate, text.Good
	case m.fate != "":
		return m.fate, text.Bad
	case m.state == model.Gone || m.state == model.Taken:
		return "in transit", text.Faint
	case m.state == model.Available && m.group == deadGroup:
		return fates[model.EventDeadLetter], text.Bad
	}
	return stateStyles[m.state].word, stateStyles[m.state].tone
}

// stateLabel has the time that is left in the state, if it ends by itself.
func (m *messageRecord) stateLabel(now time.Duration) text.Line {
	word, tone := m.stateWord()
	until := m.until
	if lock, held := m.entity.Sessions[m.session]; held && m.state == model.Locked {
		until = lock.Until
	}
	if m.state == model.Locked || m.state == model.Hidden || m.state == model.Scheduled {
		word += " " + countdown(until-now)
	}
	return text.NewLine(tone, word)
}

func (k *inspector) draw(term *tui.Terminal, width, height int) text.Line {
	if k.opened != nil {
		return k.opened.draw(term, width, height)
	}
	if time.Since(k.listAt) >= listingTime {
		k.relist()
	}
	prompt, typed := text.NewLine(text.Strong, "Find: "), k.input.String()
	term.Screen.ShowCursor(min(1+prompt.Width()+k.input.CaretColumn(), width-1), 1)
	prompt = prompt.Add(text.Normal, typed)
	if typed == "" {
		prompt = prompt.Add(text.Faint, " an id, a queue, a state, a property or a word of the body")
	}
	rows := []text.Line{spread(prompt, text.NewLine(text.Faint, text.Plural(len(k.listed), "message")), width-2), nil}
	k.pager.Height = height - len(rows) - 1
	k.pager.Reveal(k.cursor, k.cursor+1)
	first, end := k.pager.Fit(len(k.listed))
	switch {
	case k.isEmpty:
		rows = append(rows, text.NewLine(text.Faint, "No message has been sent yet."))
	case len(k.listed) == 0:
		rows = append(rows, text.NewLine(text.Faint, "None of the latest messages has that."))
	default:
		k.live.with(func(*liveRun) { rows = append(rows, k.table(first, end, width-2)...) })
	}
	term.PutLines(1, 1, width-2, rows...)
	return hints(tui.Hint("Enter", "open"), tui.Hint("↑↓", "choose"), tui.Hint("Esc", "back"))
}

func (k *inspector) table(first, end, width int) []text.Line {
	const stateWidth, countWidth = len("scheduled 59m59s"), len("Deliveries")
	idWidth, entityWidth := len("Id"), len("In")
	for _, m := range k.listed[first:end] {
		idWidth = min(max(idWidth, text.Width(text.Safe(shortID(m.id)))), width/4)
		entityWidth = min(max(entityWidth, text.Width(text.Safe(m.homeName()))), width/4)
	}
	row := func(mark string, id, entity, state, count, body text.Line) text.Line {
		return text.NewLine(text.Strong, mark).Join(id.Fit(idWidth)).Add(text.Normal, "  ").Join(entity.Fit(entityWidth + 2)).
			Join(state.Fit(stateWidth + 1)).Join(count.Fit(countWidth + 2)).Join(body)
	}
	head := func(s string) text.Line { return text.NewLine(text.Faint, s) }
	rows := []text.Line{row("  ", head("Id"), head("In"), head("State"), head("Deliveries"), head("Body"))}
	for i, m := range k.listed[first:end] {
		mark, tone, body := "  ", text.Normal, ""
		if first+i == k.cursor {
			mark, tone = "▶ ", text.Selected
		}
		if m.content != nil {
			body, _ = m.content.bodyText()
		}
		rows = append(rows, row(mark, text.NewLine(tone, shortID(m.id)),
			text.NewLine(text.Normal, text.Truncate(text.Safe(m.homeName()), entityWidth)), m.stateLabel(k.run.now),
			text.NewLine(text.Normal, text.Count(m.delivery)), text.NewLine(text.Faint, startOf(body, width))))
	}
	return rows
}

// homeName names the queue or subscription, even if the message is in its dead-letter queue.
func (m *messageRecord) homeName() string {
	if m.entity.IsSideQueue() && m.entity.Service == model.ServiceBus {
		return m.entity.Parent
	}
	return m.entityName
}

func (k *inspector) press(key *tcell.EventKey) (closed bool) {
	if k.listAt.IsZero() { // A quick key comes before the first picture.
		k.relist()
	}
	if k.opened != nil {
		if closed := k.opened.press(key); closed {
			k.opened = nil
		}
		return false
	}
	page := max(k.pager.Height-1, 1)
	moves := map[tcell.Key]int{
		tcell.KeyUp: -1, tcell.KeyDown: 1, tcell.KeyPgUp: -page, tcell.KeyPgDn: page,
		tcell.KeyHome: -len(k.listed), tcell.KeyEnd: len(k.listed),
	}
	switch move, isMove := moves[key.Key()]; {
	case key.Key() == tcell.KeyEscape:
		return true
	case isMove:
		k.cursor = max(min(k.cursor+move, len(k.listed)-1), 0)
	case key.Key() == tcell.KeyEnter && len(k.listed) > 0:
		run, m := k.run, k.listed[k.cursor]
		k.opened = &textOverlay{rows: func(width int) (rows []text.Line) {
			k.live.with(func(*liveRun) { rows = run.recordRows(m, width) })
			return rows
		}}
	case k.input.Press(key):
		k.listed = nil
		k.relist()
	}
	return false
}

// recordRows shows one message: its properties, its body, and what has happened to it so far.
func (r *liveRun) recordRows(m *messageRecord, width int) []text.Line {
	heading := func(title string) []text.Line { return []text.Line{nil, text.NewLine(text.Strong, title)} }
	title := text.NewLine(text.Strong, shortID(m.id)).Add(text.Normal, " in "+m.entityName+": ").Join(m.stateLabel(r.now))
	count := property{name: "DeliveryCount", value: text.Count(m.delivery)}
	if m.entity.Service == model.Storage {
		count.name = "DequeueCount"
	}
	system, c := []property{{name: "MessageId", value: m.id}, count}, m.content
	if c != nil {
		system = append(system, c.systemProperties()...)
	}
	rows := slices.Concat([]text.Line{title}, heading("System properties"), propertyRows(system, width))
	if c != nil && len(c.user) > 0 {
		rows = slices.Concat(rows, heading("User properties"), propertyRows(c.user, width))
		if c.userLeftOut > 0 {
			rows = append(rows, text.NewLine(text.Faint, "  and "+text.Count(c.userLeftOut)+" more"))
		}
	}
	if c != nil {
		rows = slices.Concat(rows, heading("Body ("+text.Size(c.bodySize)+")"), bodyRows(c, width))
	}
	return slices.Concat(rows, heading("What has happened"), r.recordSteps(m, width))
}

func propertyRows(properties []property, width int) (rows []text.Line) {
	column := 0
	for _, p := range properties {
		column = min(max(column, text.Width(text.Safe(p.name))), width/2-2)
	}
	for _, p := range properties {
		value, name := text.NewLine(text.Normal, p.value), text.NewLine(text.Accent, p.name).Fit(column)
		if p.kind != 0 {
			value = value.Add(text.Faint, " ("+p.kind.String()+")")
		} else if p.value == "" {
			value = text.NewLine(text.Faint, "(null)")
		}
		for _, part := range value.Fold(width - column - 4) {
			rows = append(rows, text.NewLine(text.Normal, "  ").Join(name).Add(text.Normal, "  ").Join(part))
			name = text.Line{}.Fit(column)
		}
	}
	return rows
}

func bodyRows(c *content, width int) (rows []text.Line) {
	const maxRows = 12
	body, isHex := c.bodyText()
	for line := range strings.Lines(text.Clean(body)) {
		rows = append(rows, text.NewLine(text.Normal, strings.TrimSuffix(line, "\n")).Fold(width-2)...)
	}
	aside := ""
	switch {
	case c.body == "" && c.bodySize > 0:
		aside = "Its text is not shown: the sender is simulated, or the message left the broker at once."
	case isHex:
		aside = "It is not text, so its first bytes are given in hex."
	case len(rows) > maxRows || int64(len(c.body)) < c.bodySize:
		aside = "This is only its start."
	}
	return withMargin("  ", append(rows[:min(len(rows), maxRows)], wrap(text.Faint, aside, width-2)...))
}

func (r *liveRun) recordSteps(m *messageRecord, width int) (rows []text.Line) {
	aside := func(s string) { rows = append(rows, text.NewLine(text.Faint, s)) }
	if len(m.steps) > 0 && m.steps[0].Kind != model.EventOffer {
		aside("Its earlier steps are no longer kept.")
	}
	for i, step := range m.steps {
		if i == firstSteps && m.stepsLeftOut > 0 {
			aside("(" + text.Plural(m.stepsLeftOut, "step") + " left out)")
		}
		e := step.Event
		e.Message = shortID(m.id)
		if sentence, tone := r.stepSentence(&e, m); sentence != "" {
			if step.repeats > 0 {
				sentence += " (" + text.Times(step.repeats+1) + " in all)"
			}
			rows = append(rows, withMargin(text.Clock(e.At)+" ", wrap(tone, text.Safe(sentence), width-len(text.Clock(e.At))-3))...)
		}
	}
	return withMargin("  ", rows)
}

// stepSentence returns "" for a step that another tells.
func (r *liveRun) stepSentence(e *model.Event, m *messageRecord) (string, text.Tone) {
	switch entity := r.EntityOf(e); {
	case e.Kind == model.EventDeadLetter && entity.Service == model.ServiceBus, e.Kind == model.EventComplete && e.From == model.Taken:
		return "", text.Normal
	case e.Kind == model.EventForward:
		return listSentence(e, []string{e.Target}), text.Normal
	case e.Kind == model.EventPark, e.Kind == model.EventEnqueue && !isDeadLettering(e, entity) && e.Cause != model.FailedOver:
		return (&follower{names: r.Topology}).stored(e, false, 0)
	}
	return r.liveSentence(e, m.deadLetterReason())
}
