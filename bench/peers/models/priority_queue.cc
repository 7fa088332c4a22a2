// An event loop on std::priority_queue. Usage: hold PENDING SECONDS | peek-lock MESSAGES | round-trips MESSAGES
#include <deque>
#include <queue>
#include <string>

#include "common.h"

struct Event {
  int64_t at;
  uint64_t order;
  int what;
  bool operator>(const Event& other) const { return at != other.at ? at > other.at : order > other.order; }
};

struct Loop {
  int64_t now = 0;
  uint64_t scheduled = 0;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events;

  uint64_t after(int64_t delay, int what) {
    events.push({now + delay, ++scheduled, what});
    return scheduled;
  }

  Event next() {
    Event event = events.top();
    events.pop();
    now = event.at;
    return event;
  }
};

static void hold(int pending, double seconds) {
  Loop loop;
  Dice dice;
  for (int i = 0; i < pending; i++) loop.after(dice.exponential(second), i);
  long fired = 0;
  double start = cpuSeconds();
  for (; cpuSeconds() - start < seconds; fired += holdBatch) {
    for (long i = 0; i < holdBatch; i++) {
      int what = loop.next().what;
      loop.after(dice.exponential(second), what);
    }
  }
  reportHold(fired, cpuSeconds() - start, loop.now);
}

// A priority_queue cannot remove an event, so a cancelled lock timer stays in it and is ignored when it comes up.
static void peekLock(long messages) {
  enum { workEnds = 0, lockExpires = workerCount, arrives = 2 * workerCount };
  struct {
    int64_t arrival;
    uint64_t lock;
  } workers[workerCount] = {};
  Loop loop;
  Dice dice;
  Outcome outcome;
  std::deque<int64_t> backlog;
  std::vector<int> idle;
  for (int i = 0; i < workerCount; i++) idle.push_back(i);

  double start = cpuSeconds();
  loop.after(dice.exponential(meanGap), arrives);
  while (!loop.events.empty()) {
    Event event = loop.next();
    auto& worker = workers[event.what % workerCount];
    if (event.what == arrives) {
      backlog.push_back(loop.now);
      if (--messages > 0) loop.after(dice.exponential(meanGap), arrives);
    } else if (event.what >= lockExpires) {
      if (worker.lock != event.order) continue;
      worker.lock = 0;
      backlog.push_back(worker.arrival);
    } else {
      idle.push_back(event.what);
      if (worker.lock) {
        worker.lock = 0;
        if (dice.chance(failureChance)) backlog.push_back(worker.arrival);
        else outcome.complete(loop.now - worker.arrival);
      }
    }
    for (; !backlog.empty() && !idle.empty(); backlog.pop_front(), idle.pop_back()) {
      int i = idle.back();
      workers[i] = {backlog.front(), loop.after(lockDuration, lockExpires + i)};
      loop.after(dice.exponential(meanWork), workEnds + i);
      outcome.deliveries++;
    }
  }
  outcome.report(cpuSeconds() - start);
}

static void roundTrips(long messages) {
  enum Step { offer, sendArrives, sendReturns, receiveArrives, receiveReturns, workEnds, settleArrives, settleReturns, lockExpires };
  struct {
    int64_t offered;
    uint64_t lock;
  } workers[workerCount] = {};
  Loop loop;
  Dice dice;
  Outcome outcome;
  std::deque<int64_t> backlog;
  std::vector<int> waiting;
  auto after = [&](int64_t delay, Step step, int worker = 0) { return loop.after(delay, step * workerCount + worker); };
  auto deliver = [&] {
    for (; !backlog.empty() && !waiting.empty(); backlog.pop_front(), waiting.pop_back()) {
      int i = waiting.back();
      workers[i] = {backlog.front(), after(tripLockDuration, lockExpires, i)};
      after(leg, receiveReturns, i);
      outcome.deliveries++;
    }
  };

  double start = cpuSeconds();
  after(dice.exponential(tripMeanGap), offer);
  for (int i = 0; i < workerCount; i++) after(leg, receiveArrives, i);
  while (!loop.events.empty()) {
    Event event = loop.next();
    int i = unsigned(event.what) % workerCount;
    auto& worker = workers[i];
    switch (unsigned(event.what) / workerCount) {
      case offer:
        after(leg, sendArrives);
        if (--messages > 0) after(dice.exponential(tripMeanGap), offer);
        break;
      case sendArrives:
        backlog.push_back(loop.now - leg);
        after(leg, sendReturns);
        deliver();
        break;
      case sendReturns:
        outcome.acknowledged++;
        break;
      case receiveArrives:
        waiting.push_back(i);
        deliver();
        break;
      case receiveReturns:
        after(dice.exponential(meanWork), workEnds, i);
        break;
      case workEnds:
        after(leg, settleArrives, i);
        break;
      case settleArrives:
        after(leg, settleReturns, i);
        if (!worker.lock) break;
        worker.lock = 0;
        if (dice.chance(failureChance)) {
          backlog.push_back(worker.offered);
          deliver();
        } else {
          outcome.complete(loop.now - leg - worker.offered);
        }
        break;
      case settleReturns:
        after(leg, receiveArrives, i);
        break;
      case lockExpires:
        if (worker.lock != event.order) break;
        worker.lock = 0;
        backlog.push_back(worker.offered);
        deliver();
    }
  }
  outcome.report(cpuSeconds() - start);
}

int main(int, char** argv) {
  if (argv[1] == std::string("hold")) hold(std::stoi(argv[2]), std::stod(argv[3]));
  else if (argv[1] == std::string("peek-lock")) peekLock(std::stol(argv[2]));
  else roundTrips(std::stol(argv[2]));
}
