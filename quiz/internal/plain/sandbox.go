package plain

import (
	"context"

	"example.com/queuelab/quiz/internal/sandbox"
	"example.com/queuelab/quiz/internal/view"
	"example.com/queuelab/sim/kit/text"
)

// Sandbox takes commands until the learner quits or the input ends.
func (c *Console) Sandbox(ctx context.Context) {
	box := c.learner.NewSandbox()
	if !c.echo { // A script needs no introduction.
		c.Print(append(view.SandboxIntro(), text.Para{})...)
	}
	for {
		c.WarnIfUnsaved()
		if _, err := c.read(ctx, ">"); err != nil {
			return
		}
		reply := c.learner.Run(box, c.lastLine)
		c.Print(view.Reply(reply)...)
		if reply.Quit {
			return
		}
		c.printState(box, reply)
	}
}

// printState follows a reply with what the queues hold, if the command could change that.
func (c *Console) printState(box *sandbox.Sandbox, reply sandbox.Reply) {
	if state := box.State(); reply.Acted && len(state) > 0 {
		c.write("\n")
		c.Print(view.Indented(state)...)
	}
	if len(reply.Said) > 0 {
		c.write("\n")
	}
}
