package terraform

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"example.com/queuelab/scenarios/azurefiles/internal/jsonc"
)

// body is the arguments of a block in a .tf file, which are evaluated when they are read.
type body struct {
	scope
	source *hclsyntax.Body
}

func (b body) attribute(name string) *jsonc.Value {
	given := b.source.Attributes[name]
	if given == nil {
		return nil
	}
	line := given.SrcRange.Start.Line
	if given.SrcRange.Filename != b.source.SrcRange.Filename { // It is from an override file.
		line = b.source.SrcRange.Start.Line
	}
	return b.toJSON(b.value(given), line)
}

var metaArguments = []string{"count", "for_each", "depends_on", "provider"}

func (b body) arguments() (names []string) {
	for _, given := range inOrder(b.source.Attributes) {
		if !slices.Contains(metaArguments, given.Name) {
			names = append(names, given.Name)
		}
	}
	return names
}

func (b body) blocks(name string) (all []arguments) {
	for _, block := range b.source.Blocks {
		b.spend(1)
		switch {
		case block.Type == name:
			all = append(all, body{b.scope, block.Body})
		case nestedType(block) == name:
			all = append(all, b.dynamic(block)...)
		}
	}
	return all
}

func (b body) dynamic(block *hclsyntax.Block) (all []arguments) {
	forEach := block.Body.Attributes["for_each"]
	content := slices.IndexFunc(block.Body.Blocks, func(inner *hclsyntax.Block) bool { return inner.Type == "content" })
	if forEach == nil || content < 0 {
		b.fail(block.TypeRange, "a dynamic block needs for_each and content")
	}
	iterator := block.Labels[0]
	if given := block.Body.Attributes["iterator"]; given != nil {
		iterator = hcl.ExprAsKeyword(given.Expr)
	}
	pairs, caveats := b.forEach(forEach)
	for _, caveat := range caveats {
		b.note(block.TypeRange, block.Labels[0], caveat)
	}
	for _, p := range pairs {
		b.spend(5)
		all = append(all, body{b.with(iterator, p.object()), block.Body.Blocks[content].Body})
	}
	return all
}

// idNames reads the names within the id that an argument gives, each with its own gaps.
func (b body) idNames(argument string) []*jsonc.Value {
	given := b.source.Attributes[argument]
	if given == nil {
		return nil
	}
	id, _ := primitiveText(b.value(given))
	return namesInID(id, func(name string) *jsonc.Value {
		v := b.readable(name)
		v.Line = given.SrcRange.Start.Line
		return v
	})
}
