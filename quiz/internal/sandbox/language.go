package sandbox

import (
	"fmt"
	"strings"

	"example.com/queuelab/sim/kit/suggest"
	"example.com/queuelab/sim/kit/yamlfile"
)

// Language is that of the code which the sandbox shows.
type Language string

// The languages.
const (
	CSharp Language = "csharp"
	Python Language = "python"
)

var languages = []string{string(CSharp), string(Python)}

// ParseLanguage takes the usual names of a language, in any letter case.
func ParseLanguage(name string) (Language, error) {
	switch suggest.Fold(strings.TrimSpace(name)) {
	case "csharp", "c#", "cs", "dotnet", ".net":
		return CSharp, nil
	case "python", "python3", "py":
		return Python, nil
	}
	return "", fmt.Errorf("there is no language %s; %s", yamlfile.Quote(name), suggest.Fix(name, languages))
}

// Name is how people write the language.
func (l Language) Name() string {
	if l == Python {
		return "Python"
	}
	return "C#"
}
