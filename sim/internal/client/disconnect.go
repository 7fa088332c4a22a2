package client

import "example.com/queuelab/sim/model"

// Disconnect breaks the connections of a producer, or of one of a consumer's instances, from 1, or with
// [model.AllInstances] of all of them.
func (p *Pool) Disconnect(name string, instance int) {
	for _, producer := range p.producers {
		if producer.Name == name {
			producer.record(model.EventDisconnect, producer.to, 0)
		}
	}
	for _, c := range p.consumers {
		for i, in := range c.instances {
			if c.Name == name && in.up && (instance == model.AllInstances || instance == i+1) {
				in.record(model.EventDisconnect, c.from, 0)
			}
		}
	}
}
