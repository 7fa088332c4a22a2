// Package showme replays the scenario behind a question or a lab: as stories, as variants to watch, or as a file.
package showme

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"example.com/queuelab/quiz/internal/bank"
	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
)

// A Show is a scenario that is ready to be replayed.
type Show struct {
	bank.Demo
	File     *scenarios.File
	Variants []*model.Scenario

	name    string
	attempt *attempt // if it is a lab's
}

// Question returns the show of a proven question.
func Question(q *bank.Question) (*Show, error) {
	demo, err := q.Demo()
	if err != nil {
		return nil, err
	}
	return New(q.ID, *demo)
}

// New reads a demo. The id names the file that it would be saved as.
func New(id string, demo bank.Demo) (*Show, error) {
	name := "quiz-" + strings.NewReplacer("/", "-", "#", "-").Replace(id)
	file, err := scenarios.Parse(name+".yaml", demo.Source)
	if err != nil {
		return nil, err
	}
	variants, err := file.ResolveAll()
	if err != nil {
		return nil, err
	}
	return &Show{Demo: demo, File: file, Variants: variants, name: name}, nil
}

// Save writes the scenario into a folder, and returns its path. It replaces nothing: if the name
// is taken by a different file, which may be the learner's edit, it numbers the new one.
func (s *Show) Save(folder string) (string, error) {
	path := filepath.Join(folder, s.name+".yaml")
	for n := 2; ; n++ {
		err := create(path, s.Source)
		if !errors.Is(err, fs.ErrExist) {
			return path, err
		}
		if holds(path, s.Source) {
			return path, nil
		}
		path = filepath.Join(folder, fmt.Sprintf("%s-%d.yaml", s.name, n))
	}
}

func holds(path string, content []byte) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(content)) {
		return false
	}
	found, err := os.ReadFile(path)
	return err == nil && bytes.Equal(found, content)
}

func create(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Close())
	if err != nil {
		os.Remove(path)
	}
	return err
}
