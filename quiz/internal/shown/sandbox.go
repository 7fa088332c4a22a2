package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/sim/kit/text"
)

// The sandbox's own tests keep every command and key in these files.
const sandboxFiles = "quiz/internal/sandbox/testdata/code/*"

var (
	newNamespace = regexp.MustCompile(`^(reset|create namespace)\b`)
	tierKey      = regexp.MustCompile(`\btier=(\w+)`)
)

func (s *Shown) addSandbox() error {
	paths, err := filepath.Glob(sandboxFiles)
	if err != nil {
		return err
	}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		s.play(path, string(content))
	}
	return nil
}

// play runs the commands of a file, which are between the lines "run" and "----".
func (s *Shown) play(path, content string) {
	cSharp, python, isCommand := sandbox.New(sandbox.CSharp), sandbox.New(sandbox.Python), false
	s.Sessions = append(s.Sessions, Session{Tier: "standard"})
	for i, line := range strings.Split(content, "\n") {
		if line == "run" || line == "----" {
			isCommand = line == "run"
			continue
		}
		if !isCommand {
			continue
		}
		if newNamespace.MatchString(line) {
			next := Session{Tier: "standard"}
			if tier := tierKey.FindStringSubmatch(line); tier != nil {
				next.Tier = tier[1]
			}
			s.Sessions = append(s.Sessions, next)
		}
		where := fmt.Sprintf("sandbox command %q (%s:%d)", text.Truncate(line, 60), path, i+1)
		if code := codeIn(cSharp.Run(line), sandbox.CSharp); code != "" {
			s.addSample("sandbox", where, string(sandbox.CSharp), code)
		}
		reply := python.Run(line)
		if code := codeIn(reply, sandbox.Python); code != "" {
			session := &s.Sessions[len(s.Sessions)-1]
			session.Steps = append(session.Steps, Step{
				Sample:  Sample{"sandbox", where, string(sandbox.Python), code},
				Refused: slices.ContainsFunc(reply.Said, func(p text.Para) bool { return p.Tone == text.Bad }),
			})
		}
	}
}

func codeIn(reply sandbox.Reply, language sandbox.Language) string {
	for _, p := range reply.Code {
		if strings.TrimSpace(p.Lead.Text) == language.Name() {
			return p.Text
		}
	}
	return ""
}
