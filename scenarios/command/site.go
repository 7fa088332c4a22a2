package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/report"
	"example.com/queuelab/sim/study"
)

// Site is a page for each of several scenarios, and an index of them.
type Site struct {
	Selections []*Selection
	Format     report.Format
}

var notInFileNames = regexp.MustCompile(`[^\pL\pN\pM_]+`)

// FileNames gives a different name to each selection's page, and last to the index.
func (s Site) FileNames() (names []string) {
	taken := map[string]bool{"index": true}
	for _, selection := range s.Selections {
		path := selection.request.Name
		base := strings.ToLower(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)))
		base = cmp.Or(strings.Trim(notInFileNames.ReplaceAllString(base, "-"), "-"), "scenario")
		name := base
		for n := 2; taken[name]; n++ {
			name = base + "-" + strconv.Itoa(n)
		}
		taken[name] = true
		names = append(names, name+"."+string(s.Format))
	}
	return append(names, "index."+string(s.Format))
}

// Write runs the scenarios, and writes the files that FileNames lists. It calls progress after each page.
// If the error is a [Missed], all the files are complete.
func (s Site) Write(ctx context.Context, files []io.Writer, options study.Options, progress func(done, total int)) error {
	var index report.Index
	var missed []error
	pages, names, style := len(s.Selections), s.FileNames(), report.Style{Format: s.Format}
	writePage := func(ctx context.Context, i int) (*report.Run, error) {
		run, err := s.Selections[i].Run(ctx, options, s.Format)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", s.Selections[i].file.Name, err)
		}
		run.Index = names[pages]
		return run, run.Write(files[i], style)
	}
	addToIndex := func(i int, run *report.Run) {
		request, builtIn := s.Selections[i].request, ""
		if scenarios.IsBuiltIn(request.Name) && !request.hasSets() && len(request.VariantNames) == 0 {
			builtIn = request.Name
		}
		index.Add(run, builtIn, cmp.Or(builtInGroup(request.Name), "Your scenarios"), names[i])
		if err := s.Selections[i].CheckExpectations(run); err != nil {
			missed = append(missed, fmt.Errorf("%s: %w", run.Name, err))
		}
		progress(i+1, pages)
	}
	if err := study.InOrder(ctx, pages, writePage, addToIndex); err != nil {
		return err
	}
	if err := index.Write(files[pages], style); err != nil || missed == nil {
		return err
	}
	return Missed(errors.Join(missed...).Error())
}
