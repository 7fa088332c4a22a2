// Package load holds only tests. They put simulate serve under load from Azure's Go SDKs: many messages over connections
// that are cut at random, many connections, and many queues. Each starts a server of its own, on loopback.
// A benchmark shows that a queue costs no more when many connections and links are open.
// With -short they have a tenth of the messages, connections and queues, which suits -race.
package load
