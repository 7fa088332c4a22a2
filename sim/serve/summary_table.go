package serve

import (
	"cmp"
	"slices"
	"strings"

	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

// maxRows bounds the table of one service. The last row then adds up the rest.
const maxRows = 15

// columns come in this order. After the first two they add up to the first.
var columns = [...]struct {
	metric model.Metric
	label  string
	always bool // Any other is left out if it has only zeros.
}{
	{model.Enqueued, "Stored", true},
	{model.Deliveries, "Delivered", true},
	{model.Completed, "Completed", true},
	{model.DeadLettered, "Dead-lettered", false},
	{model.Expired, "Expired", false},
	{model.Forwarded, "Forwarded", false},
	{model.Retried, "Retried", false},
	{model.Cancelled, "Cancelled", false},
	{model.Lost, "Lost", false},
	{model.Pending, "Left", true},
}

var storageLabels = map[model.Metric]string{model.Completed: "Deleted", model.Cancelled: "Cleared"}

type row struct {
	name    string
	figures [len(columns)]int64
}

func (r *row) add(other row) {
	for i, n := range other.figures {
		r.figures[i] += n
	}
}

// rowsOf has a row for each name that had traffic. A test suite may delete an entity and create it again.
func rowsOf(entities []model.EntityResult, service model.Service) (rows []row) {
	index := map[string]int{}
	for i := range entities {
		e := &entities[i]
		r := row{name: e.Name}
		for j, column := range columns {
			r.figures[j] = int64(e.Metrics.Get(column.metric).Value)
		}
		switch at, seen := index[e.Name]; {
		case e.Service != service || r == (row{name: e.Name}):
		case seen:
			rows[at].add(r)
		default:
			index[e.Name], rows = len(rows), append(rows, r)
		}
	}
	if len(rows) <= maxRows {
		return rows
	}
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.figures[0], a.figures[0]) })
	rest := row{name: text.Count(len(rows)-maxRows+1) + " others"}
	for _, r := range rows[maxRows-1:] {
		rest.add(r)
	}
	return append(rows[:maxRows-1], rest)
}

func writeEntities(out *screen, entities []model.EntityResult, service model.Service) {
	rows := rowsOf(entities, service)
	if len(rows) == 0 {
		return
	}
	names, figures := []string{"Service Bus"}, make([]string, 1+len(rows))
	if service == model.Storage {
		names[0] = "Storage queues"
	}
	for _, r := range rows {
		names = append(names, indent+text.Safe(r.name))
	}
	for i, column := range columns {
		if !column.always && !slices.ContainsFunc(rows, func(r row) bool { return r.figures[i] != 0 }) {
			continue
		}
		cells := []string{column.label}
		if service == model.Storage {
			cells[0] = cmp.Or(storageLabels[column.metric], column.label)
		}
		for _, r := range rows {
			cells = append(cells, text.Count(r.figures[i]))
		}
		for j, cell := range cells {
			figures[j] += indent + text.PadLeft(cell, widest(cells))
		}
	}
	// A name that does not fit gets a line of its own, so that it is never cut.
	room := max(min(widest(names), out.width-len(figures[0])), 0)
	out.line("")
	for i, name := range names {
		if text.Width(name) > room {
			out.line(name)
			name = ""
		}
		out.line(strings.TrimRight(text.PadRight(name, room)+figures[i], " "))
	}
}

func widest(cells []string) (width int) {
	for _, cell := range cells {
		width = max(width, text.Width(cell))
	}
	return width
}
