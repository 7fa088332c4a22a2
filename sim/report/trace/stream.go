package trace

import (
	"context"
	"io"
	"time"

	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// Seekable implements [sim.Source].
func (r *Run) Seekable() bool { return true }

// Open implements [sim.Source]. The stream keeps nothing of a message.
func (r *Run) Open(observe func(model.Event)) (sim.Stream, error) {
	s := &stream{run: r, observe: observe, decoder: newDecoder(), checker: newChecker()}
	s.scanner = scanLines(io.NewSectionReader(r.file.content, r.start, r.end-r.start), r.firstLine)
	s.readAhead()
	for s.ahead && s.At == 0 && s.Kind.IsAnnouncement() {
		s.play()
	}
	if s.err != nil {
		return nil, s.err
	}
	return s, nil
}

// stream is one reading of a run. Its decoder holds the next line.
type stream struct {
	*decoder
	run     *Run
	observe func(model.Event)
	scanner *lineScanner
	checker *checker
	ahead   bool // there is a next line
	now     time.Duration
	err     error
}

func (s *stream) readAhead() {
	if s.ahead = s.scanner.next(); !s.ahead {
		s.err = s.run.file.scanError(s.scanner)
		return
	}
	err := s.decode(s.scanner.text)
	if err == nil {
		err = s.checker.check(&s.line)
	}
	if err != nil {
		s.ahead, s.err = false, s.run.file.errorAt(s.scanner.number, err)
	}
}

func (s *stream) play() {
	s.now = s.At
	if s.Kind != kindEnd {
		s.observe(s.Event)
	}
	s.readAhead()
}

func (s *stream) RunUntil(ctx context.Context, t time.Duration) error {
	const linesInReport = 1 << 15
	report := sim.ProgressOf(ctx)
	for s.ahead && s.At <= t {
		if report != nil && s.checker.lines%linesInReport == 0 {
			report(sim.Progress{Variant: s.run.Variant, Now: s.now, Sent: int64(s.checker.offers), Recorded: true})
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		s.play()
	}
	if s.ahead {
		s.now = max(s.now, t)
	}
	return s.err
}

func (s *stream) Next() time.Duration {
	if !s.ahead {
		return model.Never
	}
	return s.At
}

func (s *stream) Now() time.Duration { return s.now }
func (s *stream) Done() bool         { return !s.ahead }
func (s *stream) Close() error       { return nil }

// Result reads the run again. Figures take some memory for each message, which a reader of stories should not pay for.
func (s *stream) Result() (*model.Result, error) {
	tally := sim.NewTally()
	again, err := s.run.Open(tally.Add)
	if err == nil {
		err = again.RunUntil(context.Background(), s.now)
	}
	if err != nil {
		return nil, err
	}
	return tally.Result(s.now)
}
