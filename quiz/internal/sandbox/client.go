package sandbox

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox/sdk"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/text"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// you is the client of a command that names none.
const you = "you"

// client is a program that makes calls.
type client struct {
	*sim.Client
	name        string
	grant       *model.Grant // nil: every right
	deliveries  []*delivery  // since it last crashed
	pending     []operation  // those of its open transaction
	crossEntity bool         // of that transaction
	bufferMode  map[model.EntityID]model.Mode
}

// subject puts the client's name and a verb at the start of a sentence. The format has "{have|has}" for "You have".
func (c *client) subject(format string) string {
	if c.name == you {
		return "You " + agree(1, format)
	}
	return c.name + " " + agree(2, format)
}

// suffix is what a command needs in order to be made by this client.
func (c *client) suffix() string {
	if c.name == you {
		return ""
	}
	return " as=" + c.name
}

func (w *world) findClient(name string) *client {
	if i := slices.IndexFunc(w.clients, func(c *client) bool { return strings.EqualFold(c.name, name) }); i >= 0 {
		return w.clients[i]
	}
	return nil
}

func (w *world) clientNames() (names []string) {
	for _, c := range w.clients {
		names = append(names, c.name)
	}
	return names
}

func (w *world) connect(name string, grant *model.Grant) *client {
	c := &client{name: name, grant: grant, bufferMode: map[model.EntityID]model.Mode{}}
	if strings.EqualFold(name, you) {
		c.name = you
	}
	if grant == nil {
		c.Client = w.Connect(c.name)
	} else {
		c.Client = w.Connect(c.name, *grant)
	}
	w.clients = append(w.clients, c)
	return c
}

func (st *step) actorName() string { return cmp.Or(st.text("as"), you) }

// mayMean reports whether the command names this client, or names none.
func (st *step) mayMean(c *client) bool {
	return !st.has("as") || strings.EqualFold(c.name, st.actorName())
}

// actor returns the client that makes the command's calls. It connects a new one, so call it after every check.
func (st *step) actor() *client {
	if c := st.findClient(st.actorName()); c != nil {
		return c
	}
	return st.connect(st.actorName(), nil)
}

var clientName = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_.-]{0,23}$`)

func (w *world) checkNewClient(name string) error {
	switch {
	case !clientName.MatchString(name):
		return mistake("%s cannot be the name of a client. Use up to 24 letters and digits, such as alice.", quote(name))
	case len(w.clients) >= maxClients && name != you:
		return cannot("The sandbox has %d clients at most.", maxClients)
	}
	return nil
}

func (st *step) checkClientName() error {
	name, given := st.value("as")
	if !given || st.findClient(name) != nil {
		return nil
	}
	// A new client has every right, so a slip in the name of one that has few would show the opposite of the truth.
	for _, c := range st.clients {
		if c.grant != nil && len(name) > 3 && strings.TrimRight(name, "0123456789") == name &&
			suggest.Closest(name, []string{c.name}) != "" {
			return mistake("There is no client %s. Did you mean %s? For another client, type create client %[1]s.", name, c.name)
		}
	}
	return st.checkNewClient(name)
}

func (st *step) createClient() error {
	if err := st.wantArgs(1, 1); err != nil {
		return err
	}
	name := st.args[0].text
	if st.findClient(name) != nil || strings.EqualFold(name, you) {
		return cannot("There is a client %s already. Choose another name.", name)
	}
	if err := st.checkNewClient(name); err != nil {
		return err
	}
	if len(st.settings) == 0 {
		st.connect(name, nil)
		st.say("The client %s has every right. Add as=%[1]s to a command to use it.", name)
		return nil
	}
	grant, scope, err := st.readGrant()
	if err != nil {
		return err
	}
	st.connect(name, &grant)
	service := model.ServiceBus
	if grant.Rights != 0 && grant.Rights&model.RightManage == 0 || scope != nil && scope.Service == model.Storage {
		service = model.Storage
	}
	st.say("The client %s has %s. Add as=%[1]s to a command to use it.", name, describeGrant(&grant, service))
	st.show(sdk.Grant(name, grant, service, scope))
	return nil
}

func (st *step) readGrant() (grant model.Grant, scope *model.Entity, err error) {
	if st.has("sas") == st.has("role") {
		return grant, nil, mistake(`Give either sas or role, as in sas=Send or role="Azure Service Bus Data Sender".`)
	}
	keys := mapOf(st.settings)
	if rights, given := st.value("sas"); given {
		each := &yf.Node{Kind: yf.ListKind}
		for _, right := range strings.FieldsFunc(rights, func(r rune) bool { return strings.ContainsRune("[], +", r) }) {
			each.Items = append(each.Items, yf.NewText(right))
		}
		if len(each.Items) == 0 {
			return grant, nil, mistake("sas needs a right, as in sas=Send or sas=Send,Listen.")
		}
		keys = keys.With("sas", each)
	}
	if grant, err = scenarios.ReadGrant(keys); err != nil {
		return grant, nil, loaderError(err.Error())
	}
	if grant.Scope == "" {
		return grant, nil, nil
	}
	e, err := st.find(grant.Scope)
	if err != nil {
		return grant, nil, err
	}
	onServiceBus := grant.Rights&model.RightManage != 0
	switch {
	case e.Kind.IsDeadLetterQueue():
		return grant, nil, cannot("A scope is a queue, a topic or a subscription. Use scope=%s.", e.Parent)
	case grant.Rights != 0 && onServiceBus != (e.Service == model.ServiceBus):
		return grant, nil, cannot("%s is on %s, and these rights are for the other service.", e.Name, e.Service.Title())
	}
	grant.Scope = e.Name
	return grant, &e.Entity, nil
}

func describeGrant(g *model.Grant, service model.Service) string {
	s := "the role " + g.Role
	if g.Role == "" {
		s = "a shared access signature with " + text.List(sdk.RightNames(g.Rights), "and")
	}
	s += ", for " + cmp.Or(g.Scope, [...]string{"the whole namespace", "the whole account"}[service])
	if g.Valid.From > 0 {
		s += ", from " + clock(g.Valid.From)
	}
	if g.Valid.To != model.Never {
		s += ", until " + clock(g.Valid.To)
	}
	return s
}

func (st *step) crash() error {
	if err := st.wantArgs(0, 1); err != nil {
		return err
	}
	name := st.actorName()
	if len(st.args) == 1 {
		name = st.args[0].text
	}
	c := st.findClient(name)
	if c == nil && !strings.EqualFold(name, you) {
		return cannot("There is no client %s; %s", quote(name), endSentence(suggest.Fix(name, st.clientNames())))
	}
	if c == nil {
		c = st.connect(you, nil)
	}
	who := c.name
	if who == you {
		who = "Your program"
	}
	st.say("%s crashes, and starts again.", who)
	st.sayWhatIsForgotten(c)
	c.Crash()
	st.waiting = slices.DeleteFunc(st.waiting, func(r *waitingReceive) bool { return r.client == c })
	for _, d := range c.deliveries {
		d.forgotten = true
	}
	c.deliveries, c.pending = nil, nil
	for _, variable := range []string{"sender", "receiver", "queue"} {
		delete(st.shown, declaration{c.name, variable})
	}
	return nil
}

// sayWhatIsForgotten tells what a crash does to the messages that a client has.
func (st *step) sayWhatIsForgotten(c *client) {
	if c.InTransaction() {
		st.say("Its transaction is rolled back.%s", describeRollback(c.pending))
	}
	var r report
	lost := func(m *sim.Message) {
		r.add(0, m.Number, "%s {was|were} already removed from %s. If the work was not done, {it is|they are} lost.", place(m.Entity.Name))
	}
	note := func(m *sim.Message) {
		switch {
		case m.LockedUntil == 0:
			lost(m)
		case m.LockedUntil <= st.Now() || m.Entity.RequiresSession || !st.exists(m.Entity): // The service's events tell of sessions.
		case m.Entity.Service == model.Storage:
			r.add(0, m.Number, "%s {stays|stay} invisible until %s.", clock(m.LockedUntil))
		default:
			r.add(0, m.Number, "%s {stays|stay} locked until %s.", clock(m.LockedUntil))
		}
	}
	for _, d := range c.deliveries {
		if d.ended == "" && !d.replaced && (d.IsHeld() || d.LockedUntil == 0) {
			note(d.Message)
		}
	}
	for _, e := range st.list() {
		buffered, _ := c.Buffered(e.Name)
		for _, m := range buffered {
			note(m)
		}
	}
	st.said = append(st.said, r.paragraphs()...)
}

func (w *world) exists(e *model.EntityDefinition) bool {
	now := w.Entity(e.Name)
	return now != nil && now.ID == e.ID
}
