package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/report/mistake"
)

func (s *Shown) addScenarios() error {
	for _, entry := range scenarios.Catalogue() {
		file, err := scenarios.Open(entry.Name)
		if err != nil {
			return err
		}
		s.addMarkdown("scenarios", "scenario "+entry.Name, file.About)
	}
	return nil
}

// addCures adds the code in serve's summary.
func (s *Shown) addCures() error {
	serviceBus, session, storage := mistake.AllCode()
	add := func(where string, all []mistake.Code) {
		for _, c := range all {
			s.addSample("cures", where, c.Language, strings.Join(c.Lines, "\n"))
		}
	}
	add("a cure for Service Bus", serviceBus)
	add("a cure for a session", session)
	add("a cure for Storage", storage)
	return nil
}

// addAdvice adds every string of the packages that give advice. Only a run that goes wrong would make their sentences.
func (s *Shown) addAdvice() error {
	for _, folder := range []string{"scenarios/internal/advice", "sim/choose", "sim/report/mistake", "sim/report/story"} {
		if err := eachFile(folder, ".go", s.addStrings); err != nil {
			return err
		}
	}
	return nil
}

func (s *Shown) addStrings(path, source string) error {
	if strings.HasSuffix(path, "_test.go") {
		return nil
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for node := range ast.Preorder(file) {
		if literal, is := node.(*ast.BasicLit); is && literal.Kind == token.STRING {
			value, _ := strconv.Unquote(literal.Value) // The parser has accepted it.
			s.Texts = append(s.Texts, Text{files.Position(literal.Pos()).String(), value})
		}
	}
	return nil
}

func (s *Shown) addDocs() error {
	for _, place := range []string{"README.md", "CHANGELOG.md", "docs"} {
		err := eachFile(place, ".md", func(path, markdown string) error {
			s.addManualPage(path, markdown)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func eachFile(root, extension string, use func(path, content string) error) error {
	return filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != extension {
			return err
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		return use(path, string(content))
	})
}
