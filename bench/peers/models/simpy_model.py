"""The workloads on SimPy, with callbacks, which are faster than its processes.

Usage: hold PENDING SECONDS | peek-lock MESSAGES | round-trips MESSAGES
"""

import json
import random
import sys
from collections import deque
from time import process_time

import simpy

ARRIVALS_PER_SECOND, WORKERS, LOCK_DURATION, FAILURE_CHANCE = 7.128, 8, 30, 0.01
TRIP_ARRIVALS_PER_SECOND, TRIP_LOCK_DURATION, LEG = 6.85, 60, 0.01  # A leg is half a call.
HOLD_BATCH = 10_000  # Events between looks at the CPU clock.

Reply = dict[str, float]

env, dice = simpy.Environment(), random.Random(1)


def hold(pending: int, seconds: float) -> Reply:
    def schedule(_: simpy.Event | None = None) -> None:
        env.timeout(dice.expovariate(1)).callbacks.append(schedule)

    for _ in range(pending):
        schedule()
    fired, start = 0, process_time()
    while process_time() - start < seconds:
        for _ in range(HOLD_BATCH):
            env.step()
        fired += HOLD_BATCH
    return {"count": fired, "seconds": process_time() - start, "clock": env.now}


def peek_lock(messages: int) -> Reply:
    backlog, histogram = deque(), [0] * 65536  # Latency by millisecond.
    idle, deliveries, completed, latency = WORKERS, 0, 0, 0.0

    def await_arrival() -> None:
        env.timeout(dice.expovariate(ARRIVALS_PER_SECOND)).callbacks.append(arrive)

    def arrive(_: simpy.Event) -> None:
        nonlocal messages
        backlog.append(env.now)
        messages -= 1
        if messages:
            await_arrival()
        deliver()

    def deliver() -> None:
        nonlocal idle, deliveries
        while backlog and idle:
            idle, deliveries = idle - 1, deliveries + 1
            lock = env.timeout(LOCK_DURATION, value=backlog.popleft())
            lock.callbacks.append(expire)
            env.timeout(dice.expovariate(1), value=lock).callbacks.append(settle)

    def expire(lock: simpy.Event) -> None:
        backlog.append(lock.value)
        deliver()

    def settle(work: simpy.Event) -> None:
        nonlocal idle, completed, latency
        idle, lock = idle + 1, work.value
        if not lock.processed:
            lock.callbacks.clear()  # SimPy cannot remove a timeout.
            if dice.random() < FAILURE_CHANCE:
                backlog.append(lock.value)
            else:
                took = env.now - lock.value
                completed, latency = completed + 1, latency + took
                histogram[min(int(took * 1000), 65535)] += 1
        deliver()

    start = process_time()
    await_arrival()
    env.run()
    return {
        "count": completed,
        "seconds": process_time() - start,
        "completed": completed,
        "deliveries": deliveries,
        "latencyMean": latency / completed,
    }


def round_trips(messages: int) -> Reply:
    backlog, histogram = deque(), [0] * 65536  # Latency by millisecond.
    waiting, acknowledged, deliveries, completed, latency = 0, 0, 0, 0, 0.0
    timeout = env.timeout

    def await_offer() -> None:
        timeout(dice.expovariate(TRIP_ARRIVALS_PER_SECOND)).callbacks.append(offer)

    def offer(_: simpy.Event) -> None:
        nonlocal messages
        timeout(LEG, env.now).callbacks.append(send_arrives)
        messages -= 1
        if messages:
            await_offer()

    def send_arrives(send: simpy.Event) -> None:
        backlog.append(send.value)
        timeout(LEG).callbacks.append(send_returns)
        deliver()

    def send_returns(_: simpy.Event) -> None:
        nonlocal acknowledged
        acknowledged += 1

    def receive(_: simpy.Event | None = None) -> None:
        timeout(LEG).callbacks.append(receive_arrives)

    def receive_arrives(_: simpy.Event) -> None:
        nonlocal waiting
        waiting += 1
        deliver()

    def deliver() -> None:
        nonlocal waiting, deliveries
        while backlog and waiting:
            waiting, deliveries = waiting - 1, deliveries + 1
            lock = timeout(TRIP_LOCK_DURATION, backlog.popleft())
            lock.callbacks.append(put_back)
            timeout(LEG, lock).callbacks.append(receive_returns)

    def receive_returns(reply: simpy.Event) -> None:
        timeout(dice.expovariate(1), reply.value).callbacks.append(work_ends)

    def work_ends(work: simpy.Event) -> None:
        timeout(LEG, work.value).callbacks.append(settle_arrives)

    def settle_arrives(settlement: simpy.Event) -> None:
        nonlocal completed, latency
        timeout(LEG).callbacks.append(receive)
        lock = settlement.value
        if lock.processed:
            return
        lock.callbacks.clear()  # SimPy cannot remove a timeout.
        if dice.random() < FAILURE_CHANCE:
            put_back(lock)
        else:
            took = env.now - LEG - lock.value
            completed, latency = completed + 1, latency + took
            histogram[min(int(took * 1000), 65535)] += 1

    def put_back(lock: simpy.Event) -> None:
        backlog.append(lock.value)
        deliver()

    start = process_time()
    await_offer()
    for _ in range(WORKERS):
        receive()
    env.run()
    return {
        "count": completed,
        "seconds": process_time() - start,
        "acknowledged": acknowledged,
        "completed": completed,
        "deliveries": deliveries,
        "latencyMean": latency / completed,
    }


if __name__ == "__main__":
    workload, size = sys.argv[1], int(sys.argv[2])
    if workload == "hold":
        print(json.dumps(hold(size, float(sys.argv[3]))))
    else:
        print(json.dumps(peek_lock(size) if workload == "peek-lock" else round_trips(size)))
