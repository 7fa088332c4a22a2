package jsonc

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"example.com/queuelab/sim/kit/yamlfile"
)

var documentStart = regexp.MustCompile(`(?m)^---(\s|$)`)

// ParseYAML reads each document of a YAML text that is not empty. An error starts with its line, and does not show that line.
func ParseYAML(text []byte) ([]*Value, error) {
	var documents []*Value
	start, linesBefore, count := 0, 0, 0
	for _, end := range append(documentStart.FindAllIndex(text, maxDocuments+1), []int{len(text)}) {
		if len(documents) == maxDocuments {
			return nil, fmt.Errorf("line %d: the file has more than the limit of 10,000 documents", linesBefore+1)
		}
		root, err := yamlfile.Parse("", text[start:end[0]])
		if faults, ok := errors.AsType[yamlfile.Diagnostics](err); ok {
			return nil, fmt.Errorf("line %d: %s", linesBefore+faults[0].Line, faults[0].Message)
		} else if err != nil {
			return nil, err
		}
		if !root.IsNull() {
			documents = append(documents, fromYAML(root, linesBefore, &count))
		}
		if count > maxValues {
			return nil, fmt.Errorf("line %d: the file has more than the limit of a million values", linesBefore+1)
		}
		start, linesBefore = end[0], linesBefore+bytes.Count(text[start:end[0]], []byte("\n"))
	}
	return documents, nil
}

const maxDocuments = 10_000

var yamlKinds = map[yamlfile.Kind]Kind{
	yamlfile.StringKind: String, yamlfile.IntKind: Number, yamlfile.FloatKind: Number, yamlfile.BoolKind: Bool,
	yamlfile.ListKind: Array, yamlfile.MapKind: Object,
}

func fromYAML(n *yamlfile.Node, linesBefore int, count *int) *Value {
	*count++
	v := &Value{Kind: yamlKinds[n.Kind], Line: linesBefore + n.Line}
	switch v.Kind {
	case String, Number:
		v.Text = n.Text
	case Bool:
		v.Text = strings.ToLower(n.Text)
	}
	for _, item := range n.Items {
		v.Items = append(v.Items, fromYAML(item, linesBefore, count))
	}
	for _, pair := range n.Pairs {
		v.Add(pair.Key.Text, fromYAML(pair.Value, linesBefore, count))
	}
	return v
}
