package terraform

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// configuration is the .tf files of one folder, taken together.
type configuration struct {
	folder           string
	blocks           map[string]*hclsyntax.Block // by address
	locals           hclsyntax.Attributes
	resources, calls []*hclsyntax.Block // in the order of the files
}

// addressOf gives a block's kind and labels, such as data.azurerm_resource_group.main.
func addressOf(block *hclsyntax.Block) string {
	return block.Type + "." + strings.Join(block.Labels, ".")
}

func (f *File) isOverride() bool { return strings.HasSuffix("_"+filepath.Base(f.name), "_override.tf") }

// merge joins the files of a folder. Override files come last, and change what the others declare.
func merge(files []*File) (*configuration, error) {
	c := &configuration{folder: filepath.Dir(files[0].name), blocks: map[string]*hclsyntax.Block{}, locals: hclsyntax.Attributes{}}
	for _, overriding := range []bool{false, true} {
		for _, f := range files {
			for _, block := range f.body.Blocks {
				if _, known := labelCounts[block.Type]; !known || f.isOverride() != overriding {
					continue
				}
				if err := c.add(*block, overriding); err != nil {
					return nil, err
				}
			}
		}
	}
	return c, nil
}

func (c *configuration) add(block hclsyntax.Block, overriding bool) error {
	const twice = "%s is declared twice; the first is at %s"
	switch old := c.blocks[addressOf(&block)]; {
	case block.Type == "locals":
		for _, local := range inOrder(block.Body.Attributes) {
			if old := c.locals[local.Name]; old != nil && !overriding {
				return errorAt(local.NameRange, twice, "local."+clip(local.Name), place(old.NameRange))
			}
			c.locals[local.Name] = local
		}
	case old != nil && overriding:
		old.Body = override(old.Body, block.Body)
	case old != nil:
		return errorAt(block.TypeRange, twice, clip(addressOf(old)), place(old.TypeRange))
	default:
		c.blocks[addressOf(&block)] = &block
		switch block.Type {
		case "resource":
			c.resources = append(c.resources, &block)
		case "module":
			c.calls = append(c.calls, &block)
		}
	}
	return nil
}

// override replaces arguments one by one, and nested blocks by their type.
func override(base, with *hclsyntax.Body) *hclsyntax.Body {
	merged := *base
	merged.Attributes = maps.Clone(base.Attributes)
	maps.Copy(merged.Attributes, with.Attributes)
	replaced := map[string]bool{}
	for _, block := range with.Blocks {
		replaced[nestedType(block)] = true
	}
	kept := slices.DeleteFunc(slices.Clone(base.Blocks), func(block *hclsyntax.Block) bool { return replaced[nestedType(block)] })
	merged.Blocks = append(kept, with.Blocks...)
	return &merged
}

// nestedType is the type of a block, or of those that a dynamic block makes.
func nestedType(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}
