package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim/model"
	"example.com/queuelab/sim/serve"
)

const warmUpScenario = "queues: {plain: {}, sessions: {requiresSession: true}}"

// process is the .NET program in the folder client.
type process struct {
	cmd    *exec.Cmd
	input  io.Writer
	output *bufio.Scanner

	reading chan error
	reports []report
}

// report is a line of client/Run.cs: something that only the program can see.
type report struct {
	Twin, Kind, Message, Detail string
	At                          float64
	Delivery                    int
}

// startProcess returns when the process is warm, and waits for plans. Ending ctx kills it.
func startProcess(ctx context.Context, program string) (*process, error) {
	file, err := scenarios.Parse("warm-up", []byte(warmUpScenario))
	if err != nil {
		return nil, err
	}
	entities, err := file.ResolveServed(file.Variants[0], nil)
	if err != nil {
		return nil, err
	}
	server, err := serve.Start(serve.Config{Scenario: entities})
	if err != nil {
		return nil, err
	}
	defer server.Close()

	p := &process{cmd: exec.CommandContext(ctx, "dotnet", program, server.ServiceBusConnectionString())}
	p.cmd.Stderr = os.Stderr
	if p.input, err = p.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	output, err := p.cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	if p.output = bufio.NewScanner(output); !p.output.Scan() {
		return nil, fmt.Errorf("the .NET program did not become ready: %w", p.cmd.Wait())
	}
	p.reading = make(chan error, 1)
	go func() { p.reading <- p.read() }()
	return p, nil
}

// play may be called by several goroutines, since a file takes one write at a time.
func (p *process) play(planned plan) error { return json.NewEncoder(p.input).Encode(planned) }

func (p *process) read() error {
	for p.output.Scan() {
		var r report
		if err := json.Unmarshal(p.output.Bytes(), &r); err != nil {
			return fmt.Errorf("the .NET program wrote %q: %w", p.output.Text(), err)
		}
		p.reports = append(p.reports, r)
	}
	return p.output.Err()
}

// kill ends the process, as a crash does. Its reports can then be read.
func (p *process) kill() error {
	err := errors.Join(p.cmd.Process.Kill(), <-p.reading)
	if exit := p.cmd.Wait(); p.cmd.ProcessState.Exited() {
		return errors.Join(errors.New("the .NET program ended by itself"), exit)
	}
	return err
}

func seconds(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }

// reportedKinds are the events that come from the program. The others come from the broker.
var reportedKinds = []model.EventKind{
	model.EventAcknowledge, model.EventSendFail, model.EventRun, model.EventRunEnd, model.EventLockLost,
}

// event returns false for a report that is no event of a simulated run.
func (r report) event() (model.Event, bool) {
	for _, kind := range reportedKinds {
		if kind.String() != r.Kind {
			continue
		}
		e := model.Event{At: seconds(r.At), Kind: kind, Message: r.Message, Delivery: r.Delivery}
		switch r.Detail {
		case model.ThenFail.String():
			e.Cause = model.HandlerFailed
		case model.ThenDeadLetter.String():
			e.Cause = model.DeadLetteredByHandler
		}
		return e, true
	}
	return model.Event{}, false
}
