package command

import (
	"fmt"
	"io"
	"slices"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/kit/yamlfile"
)

// warnings returns those that concern the selected variants.
func (s *Selection) warnings() (selected []scenarios.Warning) {
	isSelected := map[string]bool{}
	for _, name := range s.names {
		isSelected[name] = true
	}
	for _, w := range s.file.Warnings(s.request.Overrides...) {
		w.Variants = slices.DeleteFunc(w.Variants, func(name string) bool { return !isSelected[name] })
		if len(w.Variants) > 0 {
			selected = append(selected, w)
		}
	}
	return selected
}

// WriteCheck writes each warning with its fixes to stderr, and a line that counts them to stdout.
func (s *Selection) WriteCheck(stdout, stderr io.Writer) error {
	warnings, count := s.warnings(), "no warnings"
	for _, w := range warnings {
		s.writeWarning(stderr, w)
		count = text.Plural(len(warnings), "warning")
	}
	_, err := fmt.Fprintf(stdout, "%s is valid: %s, %s.\n", text.Safe(s.file.Name), text.Plural(len(s.names), "variant"), count)
	return err
}

func (s *Selection) writeWarning(out io.Writer, w scenarios.Warning) {
	fmt.Fprintln(out, "warning:", text.SafeLines(yamlfile.Diagnostic{Position: w.Position, Message: w.Problem}.Error()))
	var variants []string
	if len(w.Variants) < len(s.names) { // --set changes every variant, and may not suit the others.
		variants = flagArgs("--variant", w.Variants...)
	}
	label := "fix:"
	for _, cure := range w.Cures {
		fmt.Fprintf(out, "  %4s %s\n", label, text.Safe(cure.Text))
		label = "or:"
		if len(cure.Set) > 0 {
			fmt.Fprintf(out, "       %s\n", text.Safe(quoteAll(slices.Concat(variants, setArgs(cure.Set)))))
		}
	}
}

// MentionWarnings counts the warnings, if there are any, and gives the command that lists them. It says nothing of
// built-in scenarios, which are risky on purpose, or of standard input, which cannot be read again.
func (s *Selection) MentionWarnings(w io.Writer) {
	if s.request.Name == "-" || scenarios.IsBuiltIn(s.request.Name) {
		return
	}
	var variants []string
	if len(s.names) < len(s.file.Variants) {
		variants = flagArgs("--variant", s.names...)
	}
	if n := len(s.warnings()); n > 0 {
		line := s.commandLine("check", setArgs(s.request.Overrides), variants)
		fmt.Fprintf(w, "warning: %s; see: %s\n", text.Plural(n, "risky setting"), text.Safe(line))
	}
}
