package bank

import "example.com/queuelab/scenarios"

// Demonstration returns the command that shows a topic at work, or "" if there is none.
func Demonstration(topic string) string {
	switch {
	case scenarios.IsBuiltIn(topic):
		return "simulate run " + topic
	case topic == "choosing":
		return "simulate choose"
	}
	return ""
}
