package client

import "example.com/queuelab/sim/internal/message"

// BodySize implements [message.SizedSource].
func (t *template) BodySize(e *message.Entry) (size int64, base64 bool) {
	size, _ = offered{Entry: e, template: t}.asSent()
	return size, t.Base64
}
