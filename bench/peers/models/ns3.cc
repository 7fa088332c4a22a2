// The workloads on ns-3's simulator, with its PriorityQueue scheduler.
// Usage: hold PENDING SECONDS | peek-lock MESSAGES | round-trips MESSAGES
#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include <deque>
#include <string>

#include "common.h"

using ns3::Simulator;
using ns3::TimeStep;  // Nanoseconds, at the default resolution.

static Dice dice;

static int64_t now() { return Simulator::Now().GetTimeStep(); }

class Hold {
 public:
  void run(int pending, double seconds) {
    for (int i = 0; i < pending; i++) schedule();
    double start = cpuSeconds();
    deadline = start + seconds;
    Simulator::Run();
    reportHold(fired, cpuSeconds() - start, now());
  }

 private:
  void schedule() { Simulator::Schedule(TimeStep(dice.exponential(second)), &Hold::fire, this); }

  void fire() {
    schedule();
    if (++fired % holdBatch == 0 && cpuSeconds() >= deadline) Simulator::Stop();
  }

  long fired = 0;
  double deadline = 0;
};

class PeekLock {
 public:
  void run(long messages) {
    toCome = messages;
    for (Worker& worker : workers) idle.push_back(&worker);
    double start = cpuSeconds();
    awaitArrival();
    Simulator::Run();
    outcome.report(cpuSeconds() - start);
  }

 private:
  struct Worker {
    int64_t arrival;
    bool locked;
    ns3::EventId lock;
  };

  void awaitArrival() { Simulator::Schedule(TimeStep(dice.exponential(meanGap)), &PeekLock::arrive, this); }

  void arrive() {
    backlog.push_back(now());
    if (--toCome > 0) awaitArrival();
    deliver();
  }

  void deliver() {
    for (; !backlog.empty() && !idle.empty(); backlog.pop_front(), idle.pop_back()) {
      Worker* worker = idle.back();
      *worker = {backlog.front(), true, Simulator::Schedule(TimeStep(lockDuration), &PeekLock::expire, this, worker)};
      Simulator::Schedule(TimeStep(dice.exponential(meanWork)), &PeekLock::settle, this, worker);
      outcome.deliveries++;
    }
  }

  void expire(Worker* worker) {
    worker->locked = false;
    backlog.push_back(worker->arrival);
    deliver();
  }

  void settle(Worker* worker) {
    idle.push_back(worker);
    if (worker->locked) {
      worker->lock.Cancel();
      if (dice.chance(failureChance)) backlog.push_back(worker->arrival);
      else outcome.complete(now() - worker->arrival);
    }
    deliver();
  }

  long toCome = 0;
  Worker workers[workerCount];
  std::vector<Worker*> idle;
  std::deque<int64_t> backlog;
  Outcome outcome;
};

class RoundTrips {
 public:
  void run(long messages) {
    toCome = messages;
    double start = cpuSeconds();
    awaitOffer();
    for (Worker& worker : workers) receive(&worker);
    Simulator::Run();
    outcome.report(cpuSeconds() - start);
  }

 private:
  struct Worker {
    int64_t offered;
    bool locked;
    ns3::EventId lock;
  };

  template <typename Step, typename... Args>
  ns3::EventId after(int64_t delay, Step step, Args... args) {
    return Simulator::Schedule(TimeStep(delay), step, this, args...);
  }

  void awaitOffer() { after(dice.exponential(tripMeanGap), &RoundTrips::offer); }

  void offer() {
    after(leg, &RoundTrips::sendArrives);
    if (--toCome > 0) awaitOffer();
  }

  void sendArrives() {
    backlog.push_back(now() - leg);
    after(leg, &RoundTrips::sendReturns);
    deliver();
  }

  void sendReturns() { outcome.acknowledged++; }

  void receive(Worker* worker) { after(leg, &RoundTrips::receiveArrives, worker); }

  void receiveArrives(Worker* worker) {
    waiting.push_back(worker);
    deliver();
  }

  void deliver() {
    for (; !backlog.empty() && !waiting.empty(); backlog.pop_front(), waiting.pop_back()) {
      Worker* worker = waiting.back();
      *worker = {backlog.front(), true, after(tripLockDuration, &RoundTrips::expire, worker)};
      after(leg, &RoundTrips::receiveReturns, worker);
      outcome.deliveries++;
    }
  }

  void receiveReturns(Worker* worker) { after(dice.exponential(meanWork), &RoundTrips::workEnds, worker); }

  void workEnds(Worker* worker) { after(leg, &RoundTrips::settleArrives, worker); }

  void settleArrives(Worker* worker) {
    after(leg, &RoundTrips::receive, worker);
    if (!worker->locked) return;
    worker->lock.Cancel();
    if (dice.chance(failureChance)) putBack(worker);
    else outcome.complete(now() - leg - worker->offered);
  }

  void expire(Worker* worker) {
    worker->locked = false;
    putBack(worker);
  }

  void putBack(Worker* worker) {
    backlog.push_back(worker->offered);
    deliver();
  }

  long toCome = 0;
  Worker workers[workerCount];
  std::vector<Worker*> waiting;
  std::deque<int64_t> backlog;
  Outcome outcome;
};

int main(int, char** argv) {
  Simulator::SetScheduler(ns3::ObjectFactory("ns3::PriorityQueueScheduler"));
  // Until its first Run, ns-3 keeps every Time in a set, in case the resolution changes.
  Simulator::Run();
  if (argv[1] == std::string("hold")) Hold().run(std::stoi(argv[2]), std::stod(argv[3]));
  else if (argv[1] == std::string("peek-lock")) PeekLock().run(std::stol(argv[2]));
  else RoundTrips().run(std::stol(argv[2]));
}
