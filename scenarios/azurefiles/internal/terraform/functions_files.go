package terraform

import (
	"path/filepath"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	ctyyaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// file reads a path that is relative to the root module. One that cannot be read is unknown: a pipeline may write it.
func (s scope) file(name cty.Value) (cty.Value, bool) {
	if !isString(name) || s.gapIn(name) != nil {
		return null, false
	}
	relative := filepath.FromSlash(name.AsString())
	if filepath.IsAbs(relative) || strings.HasPrefix(relative, "~") {
		return s.unknown("file "+relative, "file", "%s: import reads only a file whose path is relative", place(s.at)), true
	}
	text, err := readText(filepath.Join(s.root().config.folder, relative))
	if err != nil {
		return s.unknown("file "+relative, "file", "%s: the file cannot be read: %v", place(s.at), err), true
	}
	return s.built(cty.StringVal(string(text))), true
}

func (s scope) templateFile(args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || !isMapping(args[1]) {
		return null, false
	}
	text, ok := s.file(args[0])
	if !ok || s.whollyUnknown(text) != nil {
		return text, ok
	}
	source, name := []byte(text.AsString()), filepath.Join(s.root().config.folder, args[0].AsString())
	s.spend(len(source))
	if err := checkLimits(name, source, hclsyntax.LexTemplate); err != nil {
		panic(fatalError{err})
	}
	template, faults := hclsyntax.ParseTemplate(source, name, hcl.InitialPos)
	if faults.HasErrors() {
		return null, false
	}
	inner := scope{module: s.module}
	for key, v := range elements(args[1]) {
		inner = inner.with(key.AsString(), v)
	}
	v, err := inner.evaluate(template)
	return v, err == nil
}

// encoded returns the text of a document, unless nothing is known of it.
func (s scope) encoded(v cty.Value) []byte {
	if !isString(v) || s.whollyUnknown(v) != nil {
		return nil
	}
	s.spend(len(v.AsString()) / 4)
	return []byte(v.AsString())
}

func (s scope) decodeJSON(text cty.Value) (cty.Value, bool) {
	v, err := jsonc.Parse(s.encoded(text))
	if err != nil {
		return null, false
	}
	return s.built(fromJSON(v)), true
}

// decodeYAML uses Terraform's own reader, to which yes and no are booleans. That has no limits, so ours goes first.
func (s scope) decodeYAML(v cty.Value) (cty.Value, bool) {
	text := s.encoded(v)
	documents, err := jsonc.ParseYAML(text)
	if err != nil || len(documents) != 1 {
		return null, false
	}
	s.measure(fromJSON(documents[0]))
	v, err = ctyyaml.YAMLDecodeFunc.Call([]cty.Value{v})
	return v, err == nil && v.IsWhollyKnown()
}
