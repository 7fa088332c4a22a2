package terraform

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// nameOf evaluates an expression as the name of a queue. var.x has no value.
func nameOf(expression string) (*jsonc.Value, error) {
	file, err := Parse("main.tf", []byte(`variable "x" {}
resource "azurerm_servicebus_queue" "q" {
  name = `+expression+"\n}"))
	if err != nil {
		return nil, err
	}
	result, err := Evaluate(Root{Files: []*File{file}})
	if err != nil || len(result.Resources) == 0 {
		return nil, err
	}
	return result.Resources[0].Names[len(result.Resources[0].Names)-1], nil
}

func recordedExpressions(t testing.TB) map[string]string {
	text, err := os.ReadFile("testdata/expressions.txt")
	require.NoError(t, err)
	values := map[string]string{}
	for _, pair := range strings.Split(string(text), "\n\n")[1:] {
		expression, value, _ := strings.Cut(pair, "\n")
		values[expression] = value
	}
	return values
}

func TestExpressionsAgreeWithTerraform(t *testing.T) {
	for expression, want := range recordedExpressions(t) {
		got, err := nameOf("jsonencode(" + expression + ")")
		require.NoError(t, err, expression)
		if assert.Empty(t, got.Gaps, expression) && assert.True(t, json.Valid([]byte(got.Text)), expression) {
			assert.JSONEq(t, want, got.Text, expression)
		}
	}
}

func TestWhatDependsOnAnUnknownIsUnknown(t *testing.T) {
	for expression, standIn := range map[string]string{
		`"orders-${var.x}"`:                       "orders-x",
		`lower(format("Q-%s", var.x))`:            "q-x",
		`var.x.name`:                              "x-name",
		`lookup(var.x, "name", "a")`:              "x-name",
		`try(var.x.name, "a")`:                    "x-name",
		`var.x == "prod" ? "a" : "b"`:             "a",
		`var.x ? null : "b"`:                      "b",
		`keys({ "a-${var.x}" = 1 })[0]`:           "a-x",
		`"a-${random_id.suffix.hex}"`:             "a-suffix-hex",
		`replace("a-${var.x}", "/[^a-z]/", "")`:   "",
		`substr("abc${var.x}", 0, 2)`:             "",
		`lookup({ a = 1 }, var.x, 2)`:             "",
		`length(var.x)`:                           "",
		`length(split(",", var.x))`:               "",
		`contains(["a"], var.x)`:                  "",
		`can(var.x.name)`:                         "",
		`var.x > 1 ? 2 : 3`:                       "",
		`var.x == null`:                           "",
		`alltrue([true, var.x])`:                  "",
		`[for v in var.x : v][0]`:                 "",
		`try(md5("a"), "b")`:                      "",
		`try(file("absent.txt"), "b")`:            "",
		`try({ for v in [var.x] : v => 1 }.a, 2)`: "",
		`{ a = 1 }.b`:                             "name",
	} {
		got, err := nameOf(expression)
		require.NoError(t, err, expression)
		assert.False(t, got.Known(), expression)
		if standIn != "" {
			assert.Equal(t, standIn, got.Text, expression)
		}
	}
}

func TestAnUnknownHidesNothingElse(t *testing.T) {
	for _, expression := range []string{
		`[var.x, "ok"][1]`, `values({ "a-${var.x}" = "ok" })[0]`, `var.x ? "ok" : "ok"`, `true ? "ok" : var.x`,
		`var.x && false ? "no" : "ok"`, `"a${var.x}" != null ? "ok" : "no"`, `length([var.x]) == 1 ? "ok" : "no"`,
		`coalesce("ok", var.x)`, `{ "a-${var.x}" = "ok" }["a-${var.x}"]`, `tolist(toset(["ok", "z${var.x}"]))[0]`,
	} {
		got, err := nameOf(expression)
		require.NoError(t, err, expression)
		assert.Equal(t, &jsonc.Value{Kind: jsonc.String, Text: "ok", Line: 3}, got, expression)
	}
}

func TestExpressionsHaveLimits(t *testing.T) {
	const big = `join("", [for i in range(1000) : "0123456789"])`
	for expression, limit := range map[string]string{
		strings.Repeat("[", 100_000):                                      "limit of 64",
		strings.Repeat(`"${`, 100):                                        "limit of 64",
		strings.Repeat("!", 100_000) + "true":                             "limit of 1,000 operators",
		"(" + strings.Repeat("true ? 1 :\n", 2000) + "1)":                 "limit of 1,000 operators",
		`"` + strings.Repeat("%{ if true }", 2000) + `"`:                  "limit of 1,000 operators",
		strings.Repeat("1 + ", 5000) + "1":                                "deeper than the limit of 1,000",
		strings.Repeat(" ", 2<<20):                                        "limit of 1 MB",
		`"` + strings.Repeat("$${", 20_000) + `"`:                         "limit of 10,000 lines and escapes",
		"[" + strings.Repeat("1,", 100_000) + "]":                         "limit of 200,000 tokens",
		`[for a in range(999) : [for b in range(999) : range(999)]]`:      "5 million steps",
		`setproduct(range(999), range(999), range(999))`:                  "5 million steps",
		`replace(replace(` + big + `, "", ` + big + `), "", ` + big + `)`: "5 million steps",
		`format("%999999999s", "a")`:                                      "limit of 999",
		`"a${1e99999999}"`:                                                "300 digits",
		`"1e999999999" % 7`:                                               "300 digits",
		`jsondecode("1e999999")`:                                          "300 digits",
	} {
		_, err := nameOf(expression)
		assert.ErrorContains(t, err, limit, "%.80s", expression)
	}
}

// FuzzExpression requires that any expression gives a value, or an error that names the file.
func FuzzExpression(f *testing.F) {
	for expression := range recordedExpressions(f) {
		f.Add(expression)
		f.Add(strings.ReplaceAll(expression, `"a"`, "var.x"))
		f.Add(strings.ReplaceAll(expression, `"a"`, "null"))
		f.Add(strings.ReplaceAll(expression, `"b"`, "azurerm_servicebus_queue.q"))
	}
	f.Fuzz(func(t *testing.T, expression string) {
		if _, err := nameOf(expression); err != nil {
			require.Regexp(t, `^main\.tf:`, err.Error())
		}
	})
}

// No function may panic, whatever it is given.
func TestFunctionsTakeAnyArguments(t *testing.T) {
	values := []string{"null", "var.x", `"a"`, "1 / 0", "[]", "[null]", "{ a = null }", `toset(["a"])`, "[azurerm_servicebus_queue.q]"}
	own := strings.Fields(`lookup merge concat coalesce index templatefile length one nonsensitive alltrue anytrue sum file
		jsondecode yamldecode try can`)
	for _, name := range append(own, sortedKeys(library)...) {
		calls := []string{name + "()"}
		for _, a := range values {
			calls = append(calls, name+"("+a+")", name+"("+a+" ...)")
			for _, b := range values {
				calls = append(calls, name+"("+a+", "+b+")", name+"("+a+", "+b+", "+b+")")
			}
		}
		for _, call := range calls {
			assert.NotPanics(t, func() { _, _ = nameOf(call) }, call)
		}
	}
}
