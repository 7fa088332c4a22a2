title: Every scan lands in the poison queue
level: easy
topic: message-size
lesson: functions
symptom: |
  A scanner puts the text of each page, 2 KB to 60 KB, on a Storage queue, and a function indexes it. Since the scanner
  moved to the v12 Storage library, every message ends up in `scans-poison`. The function's first line writes a log
  entry, and there are none. In the portal the messages look fine.
goal: All 200 pages are sent and indexed.
settings:
  producers.scanner.encoding:
    start: none
    takes: none or base64
    about: "How the scanner encodes a message: none or base64."
  consumers.indexer.messageEncoding:
    start: base64
    takes: none or base64
    about: "host.json: the encoding that the host expects, none or base64."
  consumers.indexer.maxDequeueCount:
    start: 5
    takes: a whole number from 1
    about: "host.json: tries before a message goes to the poison queue."
  consumers.indexer.visibilityTimeout:
    start: 0s
    takes: a duration from 0s to 7d
    about: "host.json: the delay before a failed message is tried again."
hints:
  - The function never starts, so the host rejects each message before calling it. Run it and read a story.
  - The two ends must agree on an encoding. There are two ways to agree; check what each does to the largest pages.
  - Base64 makes 60 KB into 80 KB, and a message holds 64 KB. Set both ends to `none`.
debrief: |
  The v12 library sends plain text by default, and the Functions host expects Base64 by default. A message that the host
  cannot decode never reaches the function, however often it is tried. Encoding at the sender would make them agree,
  but Base64 adds a third, which leaves room for 48 KB of the 64 KB.

  **The cost:** `messageEncoding` needs version 5 of the Storage extension, and applies to the whole function app, so all
  its senders must change together. Plain text cannot carry binary data. Above 64 KB, store a blob and send its name.
figures:
  Pages indexed: completed
  Sends rejected: sendFailed
  Moved to scans-poison: deadLettered
  Function runs: runs
scenario:
  until: 15m
  queues:
    scans: {service: storage}
  producers:
    scanner: {to: scans, rate: 1/s, count: 200, size: {between: [2048, 61440]}}
  consumers:
    indexer: {from: scans, host: functions, work: {uniform: [200ms, 800ms]}}
  expect: {completed: 200, sendFailed: 0}
