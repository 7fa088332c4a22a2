package client

import (
	"encoding/base64"
	"time"

	"example.com/queuelab/sim/engine"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// addRealClients gives a template to the messages that real clients send, which a simulated consumer gets under serve.
// They are the store's first source. The template makes no message, and says nothing of their fields.
func (c *catalog) addRealClients() {
	c.templates = []*template{{
		Template: &model.Template{}, catalog: c, sender: model.RealClients, isReal: true,
		stream: engine.StreamFor(c.seed, "message", ""),
	}}
}

// asReallySent is [offered.asSent] for such a message.
func (c *catalog) asReallySent(id message.ID) (size int64, timeToLive time.Duration) {
	c.store.Describe(id, &c.measured)
	d := &message.Delivery{Message: id}
	return int64(len(c.service.Body(d))) + c.service.Padding(d), c.measured.TimeToLive
}

func (d *delivery) isBase64() bool {
	if !d.offered.template.isReal {
		return d.offered.template.Base64
	}
	_, err := base64.StdEncoding.DecodeString(d.pool.Service.Body(&d.Delivery))
	return err == nil
}
