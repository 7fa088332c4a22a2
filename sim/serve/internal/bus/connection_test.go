package bus

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/queuelab/sim/serve/internal/amqp"
	at "example.com/queuelab/sim/serve/internal/amqp/amqptest"
	"example.com/queuelab/sim/serve/internal/amqp/codec"
)

func TestOnlyDotNetGetsAnOutcomeBeforeItsSettlement(t *testing.T) {
	for framework, settled := range map[string][]bool{
		".NETCoreApp,Version=v8.0":  {false, true},
		".NETStandard,Version=v2.0": {false, true},
		"Python/3.13.1":             {true},
		"":                          {true},
	} {
		t.Run(framework, func(t *testing.T) {
			withNamespace(t, func(t *testing.T, f fixture) {
				c := f.connect("", "", "", "", "", "", "", codec.Map(sym("framework"), str(framework)))
				answered := func(l *at.Link, payload string, outcome uint64, settled ...bool) {
					l.Post(payload, 0, "")
					for _, want := range settled {
						fields := l.Expect(at.Disposition).Fields
						kind, _ := at.Parts(fields.Field(4))
						assert.Equal(t, outcome, kind)
						assert.Equal(t, want, fields.Field(3).Bool(), "settled")
					}
					l.ExpectNothing()
				}
				answered(c.Sender("q"), text("a"), at.Accepted, true)
				answered(c.Sender("sessions"), text("no session"), at.Rejected, settled...)
				answered(coordinatorOf(c), amqp.ValueBody(at.List(at.Declare)), at.Declared, settled...)
			})
		})
	}
}
