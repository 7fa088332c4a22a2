// Package sdk writes the calls of Azure's SDKs, and the commands of the Azure CLI, that do what a step of the sandbox does.
//
// The code takes these variables as given: client, admin, sender, receiver, message, queue, scope, sequenceNumber and
// connectionString (in Python, sequence_number and connection_string).
package sdk

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/units"
	"example.com/queuelab/sim/model"
)

// Code is one step in each language. Each item is a statement, which may take several lines.
type Code struct{ CSharp, Python, CLI []string }

// Then appends more code.
func (c Code) Then(next Code) Code {
	return Code{slices.Concat(c.CSharp, next.CSharp), slices.Concat(c.Python, next.Python), slices.Concat(c.CLI, next.CLI)}
}

func both(cSharp, python string) Code {
	return Code{CSharp: []string{cSharp}, Python: []string{python}}
}

// The columns that are left of 78 after an indent of 2 and the language's name.
const cSharpWidth, pythonWidth, cliWidth = 72, 68, 71

func fits(line string, width int) bool {
	return text.Width(line) <= width && !strings.Contains(line, "\n")
}

func indent(lines string) string { return "    " + strings.ReplaceAll(lines, "\n", "\n    ") }

// fill joins items with commas, on as few lines as fit.
func fill(items []string, width int) string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && fits(lines[last]+", "+item+",", width) {
			lines[last] += ", " + item
		} else {
			lines = append(lines, item)
		}
	}
	return strings.Join(lines, ",\n")
}

func call(width int, function string, args ...string) string {
	if line := function + "(" + strings.Join(args, ", ") + ")"; fits(line, width-1) || len(args) == 0 {
		return line
	}
	return function + "(\n" + indent(fill(args, width-5)) + ")"
}

// cs writes a C# statement that is a call.
func cs(function string, args ...string) string {
	return breakAssignment(call(cSharpWidth, function, args...) + ";")
}

// breakAssignment moves the value of a C# assignment to a line of its own, if it does not fit.
func breakAssignment(statement string) string {
	if variable, value, is := strings.Cut(statement, " = "); is && !strings.Contains(statement, "\n") && !fits(statement, cSharpWidth) {
		return variable + " =\n" + indent(value)
	}
	return statement
}

func py(function string, args ...string) string { return call(pythonWidth, function, args...) }

// initialise writes a C# object initialiser.
func initialise(constructor string, members ...string) string {
	const width = cSharpWidth - 6 // It is usually an argument, on a line of its own.
	switch inline := "{ " + strings.Join(members, ", ") + " }"; {
	case len(members) == 0:
		return constructor
	case fits(constructor+" "+inline, width):
		return constructor + " " + inline
	case fits(inline, width):
		return constructor + "\n" + inline
	case !fits(constructor+" {", width):
		return constructor + "\n{\n" + indent(fill(members, width-6)) + " }"
	}
	end := " }"
	if last := members[len(members)-1]; !strings.Contains(last, "\n") && !fits(last, width-6) { // No room is left on its line.
		end = "\n}"
	}
	return constructor + " {\n" + indent(fill(members, width-6)) + end
}

// az writes a command for a POSIX shell. Each flag holds its value.
func az(command string, flags ...string) []string {
	lines := []string{"az " + command}
	for _, flag := range flags {
		if last := len(lines) - 1; fits(lines[last]+" "+flag, cliWidth-2) {
			lines[last] += " " + flag
		} else {
			lines = append(lines, "  "+flag)
		}
	}
	return []string{strings.Join(lines, " \\\n")}
}

func flag(name, value string) string {
	if strings.HasPrefix(value, "-") { // It would be read as another flag.
		return "--" + name + "=" + shell.Quote(value)
	}
	if strings.Contains(value, "'") && !strings.ContainsAny(value, "\"$`\\!") { // as SQL often does
		return "--" + name + ` "` + value + `"`
	}
	return "--" + name + " " + shell.Quote(value)
}

// quote writes a string literal that C# and Python read alike.
func quote(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			b.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&b, `\U%08x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return `"` + b.String() + `"`
}

// literal is one value in each language.
type literal struct{ cSharp, python, cli string }

func literalOf(v filter.Value) literal {
	if d, is := v.AsDuration(); is {
		return duration(d)
	}
	switch v.Kind() {
	case filter.KindString:
		return literal{quote(v.Text()), quote(v.Text()), v.Text()}
	case filter.KindBool:
		return literal{strings.ToLower(v.Text()), v.Text(), strings.ToLower(v.Text())}
	case filter.KindNull:
		return literal{"null", "None", ""}
	}
	return literal{v.String(), v.String(), v.String()}
}

func duration(d time.Duration) literal {
	if d == model.Never {
		return literal{"TimeSpan.MaxValue", "timedelta(days=10675199)", "P10675199D"} // .NET's longest, in whole days
	}
	name, iso, n := "Seconds", "PT%sS", seconds(d)
	for _, unit := range []struct {
		size      time.Duration
		name, iso string
	}{{time.Minute, "Minutes", "PT%sM"}, {time.Hour, "Hours", "PT%sH"}, {units.Day, "Days", "P%sD"}} {
		if d > 0 && d%unit.size == 0 {
			name, iso, n = unit.name, unit.iso, strconv.FormatInt(int64(d/unit.size), 10)
		}
	}
	return literal{"TimeSpan.From" + name + "(" + n + ")", "timedelta(" + strings.ToLower(name) + "=" + n + ")", fmt.Sprintf(iso, n)}
}

func seconds(d time.Duration) string { return strconv.FormatFloat(d.Seconds(), 'f', -1, 64) }

// separate turns lockDuration into lock_duration or lock-duration.
func separate(name, mark string) string {
	var b strings.Builder
	for i, r := range name {
		if unicode.IsUpper(r) && i > 0 {
			b.WriteString(mark)
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

// FieldName is a system property's name in the current SDKs.
func FieldName(f filter.Field) string {
	if f == filter.Label {
		return "Subject"
	}
	return f.String()
}

// properties writes application properties as a C# initialiser's member, and as a Python dict.
func properties(all []filter.Property, inLoop bool) (cSharp, python string) {
	var members, items []string
	for _, p := range all {
		value := literalOf(p.Value)
		if p.Value.Kind() == filter.KindString {
			value = numbered(p.Value.Text(), inLoop)
		}
		members, items = append(members, "["+quote(p.Name)+"] = "+value.cSharp), append(items, quote(p.Name)+": "+value.python)
	}
	return initialise("ApplicationProperties =", members...), "{" + strings.ReplaceAll(fill(items, pythonWidth-28), "\n", "\n    ") + "}"
}
