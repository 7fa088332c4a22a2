// Tests that cause faults and skip time, on the entities of faults.yaml. They need a server to themselves, one at a time.
import assert from "node:assert/strict";
import { beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { QueueClient } from "@azure/storage-queue";
import { bodies, connect, connection, receive } from "./support.js";

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const reply = await fetch(process.env.QUEUELAB_URL + path, { method: "POST", headers, body: JSON.stringify(body) });
  assert.ok(reply.ok, await reply.text());
}

const skip = (by) => post("/skip", { by });
const retrying = (t) => connect(t, connection, { retryOptions: { maxRetries: 100, retryDelayInMs: 100 } });
const loseRepliesForAMinute = (kind) => post("/faults", { loseReplies: "command", chance: "100%", calls: [kind], during: ["0s", "1m"] });

async function until(metric, value) {
  const figures = async () => (await (await fetch(process.env.QUEUELAB_URL + "/metrics")).json()).variants[0].metrics;
  while ((await figures())[metric] < value) await sleep(20);
}

beforeEach(() => post("/reset", {}));

test("a five-minute lock expires at once", async (t) => {
  const client = connect(t);
  await client.createSender("orders").sendMessages({ body: "a" });
  const receiver = client.createReceiver("orders");
  const [first] = await receive(receiver, 1);
  await skip("3d");
  await assert.rejects(receiver.completeMessage(first), { code: "MessageLockLost" });
  const [again] = await receive(receiver, 1);
  assert.equal(again.deliveryCount, 1);
  assert.ok(Math.abs(again.lockedUntilUtc - Date.now() - 300_000) < 20_000);
});

test("an outage is retried, keeps a message's lock and frees a session", async (t) => { // SB-NET-4, SB-LOCK-14, SB-SESS-9
  const client = retrying(t);
  const sender = client.createSender("orders");
  await sender.sendMessages({ body: "a" });
  const receiver = client.createReceiver("orders");
  const [message] = await receive(receiver, 1);
  await client.acceptSession("sessions", "s");

  await post("/faults", { outage: "servicebus", for: "1m" });
  await assert.rejects(connect(t).createSender("orders").sendMessages({ body: "refused" }), { code: "GeneralError", retryable: true });
  const sent = sender.sendMessages({ body: "b" });
  await skip("1m");
  await sent;
  await receiver.completeMessage(message);
  assert.deepEqual(bodies(await receiver.peekMessages(5)), ["b"]);
  await connect(t).acceptSession("sessions", "s");
});

test("a send whose reply is lost is stored twice", async (t) => { // SB-NET-5
  const client = retrying(t);
  await loseRepliesForAMinute("send");
  const sent = client.createSender("orders").sendMessages({ body: "a" });
  await until("enqueued", 1);
  await skip("66s");
  await sent;
  assert.deepEqual(bodies(await client.createReceiver("orders").peekMessages(5)), ["a", "a"]);
});

test("a receive whose delivery is lost is empty", async (t) => {
  const client = connect(t);
  await client.createSender("orders").sendMessages({ body: "a" });
  const receiver = client.createReceiver("orders");
  await loseRepliesForAMinute("receive");
  assert.deepEqual(await receiver.receiveMessages(1, { maxWaitTimeInMs: 500 }), []);
  await skip("5m");
  assert.equal((await receive(receiver, 1))[0].deliveryCount, 1);
});

test("a Put whose reply is lost is sent again after a cut", async () => {
  const jobs = new QueueClient(process.env.AZURE_STORAGE_CONNECTION_STRING, "jobs", { retryOptions: { maxRetryDelayInMs: 100 } });
  await loseRepliesForAMinute("send");
  const sent = jobs.sendMessage("a");
  await until("enqueued", 1);
  await skip("1m");
  await post("/faults", { disconnect: "command" });
  await sent;
  assert.equal((await jobs.getProperties()).approximateMessagesCount, 2);
});
