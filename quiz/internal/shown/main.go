// Command shown writes, as JSON, all the code that QueueLab shows. .ci/checks/shown-code.sh gives it to the real SDKs.
// Run it at the root of the repository.
package main

import (
	"encoding/json"
	"log"
	"os"
)

// Shown is what .ci/shown/shown.py reads.
type Shown struct {
	Samples  []Sample  `json:"samples"`
	Sessions []Session `json:"sessions"`
	Texts    []Text    `json:"texts"`
}

// Sample is one piece of code. Source is the part of the product, and Where the place in it.
type Sample struct {
	Source   string `json:"source"`
	Where    string `json:"where"`
	Language string `json:"language"`
	Code     string `json:"code"`
}

// Session is some commands of the sandbox, from a new namespace on. Each step's code relies on the steps before it.
type Session struct {
	Tier  string `json:"tier"`
	Steps []Step `json:"steps"`
}

// Step is one command's Python.
type Step struct {
	Sample
	// Refused says that the service refused the call, so the code must raise an error.
	Refused bool `json:"refused"`
}

// Text is prose, which may have names from an SDK.
type Text struct {
	Where string `json:"where"`
	Text  string `json:"text"`
}

func main() {
	var s Shown
	for _, add := range []func() error{
		s.addLessons, s.addQuestions, s.addGeneratedQuestions, s.addLabs, s.addExercises, s.addGlossary, s.addScenarios,
		s.addSandbox, s.addCures, s.addAdvice, s.addDocs,
	} {
		if err := add(); err != nil {
			log.Fatal(err)
		}
	}
	if err := json.NewEncoder(os.Stdout).Encode(s); err != nil {
		log.Fatal(err)
	}
}
