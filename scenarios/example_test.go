package scenarios_test

import (
	"context"
	"fmt"
	"log"

	"example.com/queuelab/scenarios"
	"example.com/queuelab/sim"
	"example.com/queuelab/sim/model"
)

// Run one variant of a built-in scenario, with a setting changed.
func Example() {
	file, err := scenarios.Open("dead-letter")
	if err != nil {
		log.Fatal(err)
	}
	scenario, err := file.Resolve("service-bus", scenarios.Override{Path: "queues.orders.maxDeliveryCount", Value: "3"})
	if err != nil {
		log.Fatal(err)
	}
	result, err := sim.Run(context.Background(), scenario, scenario.Seed)
	if err != nil {
		log.Fatal(err)
	}
	// 95 good orders run once, and 5 bad ones three times.
	fmt.Println(result.Metrics.Get(model.Runs).Value, "runs")
	// Output: 110 runs
}

func ExampleFile_Check() {
	file, err := scenarios.Parse("mine.yaml", []byte("queues:\n  orders: {lockDurration: 30s}"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(file.Check())
	// Output:
	// mine.yaml:2:12: a queue has no key "lockDurration"; did you mean lockDuration?
	//   2 |   orders: {lockDurration: 30s}
	//     |            ^
}

func ExampleFile_Warnings() {
	file, err := scenarios.Parse("mine.yaml", []byte(`
queues: {videos: {service: storage}}
consumers: {encoder: {from: videos, work: 90s}}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, warning := range file.Warnings() {
		fmt.Printf("line %d: %s\n", warning.Line, warning.Message)
	}
	// Output:
	// line 3: a run takes 1m30s, but its message is hidden for 30s, so another worker can take it and run it again (SQ-VIS-6); raise visibilityTimeout, or set renewEvery to 15s
}

func ExampleCatalogue() {
	for _, entry := range scenarios.Catalogue()[:3] {
		fmt.Printf("%s: %s\n", entry.Name, entry.Title)
	}
	// Output:
	// load-leveling: A queue absorbs a spike in load
	// long-polling: Long polling waits for a message, and polling asks again
	// message-size: Each service and tier limits the size of a message
}
