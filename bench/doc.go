// Package bench times QueueLab through its public packages. It holds benchmarks, and the scenario files that they run:
//
//	go test ./bench -bench .
//
// The module in peers runs the same workloads beside other simulators; docs/performance.md has the results.
package bench
