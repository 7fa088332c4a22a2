package terraform

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// HCL's parser has no limits of its own.
const (
	maxFileSize  = 1 << 20
	maxTokens    = 200_000
	maxPieces    = 10_000 // of one text, which it joins in quadratic time
	maxOperators = 1000   // of those that make it recurse, in one expression
)

// File is a parsed .tf file.
type File struct {
	name string
	body *hclsyntax.Body
}

// Variables is a parsed .tfvars file.
type Variables struct {
	file   string
	values hclsyntax.Attributes
}

// labelCounts has the kinds of block that are read.
var labelCounts = map[string]int{"resource": 2, "data": 2, "module": 1, "variable": 1, "output": 1, "locals": 0}

// Parse reads a .tf file. An error starts with its file and line.
func Parse(name string, text []byte) (*File, error) {
	body, err := parseBody(name, text)
	if err != nil {
		return nil, err
	}
	if all := inOrder(body.Attributes); len(all) > 0 {
		return nil, errorAt(all[0].NameRange, "an argument is outside any block; values of variables go in a .tfvars file")
	}
	for _, block := range body.Blocks {
		if want, known := labelCounts[block.Type]; known && len(block.Labels) != want {
			return nil, errorAt(block.TypeRange, "a %s block needs %s before its {", block.Type,
				[]string{"no name", "one name", "a type and a name"}[want])
		} else if _, misspelt := labelCounts[strings.ToLower(block.Type)]; misspelt && !known {
			return nil, errorAt(block.TypeRange, "Terraform needs %s in lower case", block.Type)
		}
	}
	return &File{name, body}, nil
}

// ParseVariables reads a .tfvars file, or a .tfvars.json file.
func ParseVariables(name string, text []byte) (*Variables, error) {
	if strings.EqualFold(filepath.Ext(name), ".json") {
		return parseJSONVariables(name, text)
	}
	body, err := parseBody(name, text)
	if err != nil {
		return nil, err
	}
	if len(body.Blocks) > 0 {
		return nil, errorAt(body.Blocks[0].TypeRange, "a .tfvars file has no blocks; write NAME = VALUE")
	}
	return &Variables{name, body.Attributes}, nil
}

func parseJSONVariables(name string, text []byte) (*Variables, error) {
	root, err := jsonc.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s:%s", name, strings.TrimPrefix(err.Error(), "line "))
	}
	if !root.Is(jsonc.Object) {
		return nil, fmt.Errorf("%s: the variables must be an object, in { }", name)
	}
	variables := &Variables{name, hclsyntax.Attributes{}}
	for key, v := range root.Members() {
		at := hcl.Range{Filename: name, Start: hcl.Pos{Line: v.Line}}
		variables.values[key] = &hclsyntax.Attribute{Name: key, Expr: &hclsyntax.LiteralValueExpr{Val: fromJSON(v), SrcRange: at}}
	}
	return variables, nil
}

func parseBody(name string, text []byte) (*hclsyntax.Body, error) {
	if err := checkLimits(name, text, hclsyntax.LexConfig); err != nil {
		return nil, err
	}
	file, faults := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	if faults.HasErrors() {
		advice := ""
		if faults[0].Summary == "Invalid character" {
			advice = `; text needs straight double quotes, and spaces must be plain ones`
		}
		return nil, errorAt(*faults[0].Subject, "this is not valid Terraform: %s%s", summary(faults), advice)
	}
	return file.Body.(*hclsyntax.Body), nil
}

// summary leaves out a diagnostic's detail, which may quote a secret.
func summary(faults hcl.Diagnostics) string {
	return strings.ToLower(faults[0].Summary[:1]) + faults[0].Summary[1:]
}

type lexer func([]byte, string, hcl.Pos) (hclsyntax.Tokens, hcl.Diagnostics)

// checkLimits refuses text on which the parser would run out of memory or stack.
func checkLimits(name string, text []byte, lex lexer) error {
	if len(text) > maxFileSize {
		return fmt.Errorf("%s: the file is larger than the limit of %d MB for Terraform", name, maxFileSize>>20)
	}
	type level struct {
		operators     int
		endsAtNewline bool
	}
	tokens, _ := lex(text, name, hcl.InitialPos) // The parser reports the same faults.
	if len(tokens) > maxTokens {
		return errorAt(tokens[maxTokens].Range, "the file has more than the limit of 200,000 tokens; split it")
	}
	levels, pieces := []level{{endsAtNewline: true}}, 0
	for i, token := range tokens {
		if pieces++; token.Type != hclsyntax.TokenQuotedLit && token.Type != hclsyntax.TokenStringLit {
			pieces = 0
		} else if pieces > maxPieces {
			return errorAt(token.Range, "a text has more than the limit of 10,000 lines and escapes")
		}
		top := &levels[len(levels)-1]
		switch token.Type {
		case hclsyntax.TokenTemplateControl:
			top.operators++
			fallthrough
		case hclsyntax.TokenOBrace, hclsyntax.TokenOBrack, hclsyntax.TokenOParen, hclsyntax.TokenTemplateInterp:
			levels = append(levels, level{top.operators, token.Type == hclsyntax.TokenOBrace})
		case hclsyntax.TokenCBrace, hclsyntax.TokenCBrack, hclsyntax.TokenCParen, hclsyntax.TokenTemplateSeqEnd:
			levels = levels[:max(len(levels)-1, 1)]
		case hclsyntax.TokenBang, hclsyntax.TokenMinus, hclsyntax.TokenQuestion, hclsyntax.TokenStar:
			top.operators++
		case hclsyntax.TokenIdent:
			if string(token.Bytes) == "for" && i > 0 { // In { for ... } a line break ends nothing.
				top.endsAtNewline = false
			}
		case hclsyntax.TokenComma, hclsyntax.TokenNewline:
			if token.Type == hclsyntax.TokenComma || top.endsAtNewline {
				top.operators = 0
			}
		}
		if len(levels)-1 > jsonc.MaxNesting {
			return errorAt(token.Range, "brackets are nested deeper than the limit of %d", jsonc.MaxNesting)
		}
		if top.operators > maxOperators {
			return errorAt(token.Range, "an expression has more than the limit of 1,000 operators")
		}
	}
	return nil
}

func inOrder(attributes hclsyntax.Attributes) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(attributes), func(a, b *hclsyntax.Attribute) int {
		return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte
	})
}
