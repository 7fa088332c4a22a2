version: 1
topic: session-state
exams: [az-204, ai-200]
sources: [/azure/service-bus-messaging/message-sessions]
questions:
  - id: loan-steps-survive-crash
    rules: [SB-SESS-10, SB-SESS-11]
    prompt: |-
      Each loan is a session of four messages, one for each step. A worker remembers the last finished step in memory, and
      rejects a step that is not the next one. After a crash, it rejects the remaining steps of a loan.

      You need to continue a loan after a crash.

      What should you do?
    scenario:
      servicebus: {latency: 0}
      queues: {loans: {requiresSession: true}}
      producers: {branch: {to: loans, count: 4, sessionId: loan-1, properties: {step: {cycle: [1, 2, 3, 4]}}}}
      consumers:
        worker:
          from: loans
          work: 10s
          keepState: memory
          handle: [{when: "step > [session.completed] + 1", work: 0, then: dead-letter}]
      faults: [{crash: worker, at: 25s, down: 5s}]
    goal: {completed: 4, deadLettered: 0}
    options:
      - wrong: Increase the lock duration, so that it covers the restart.
        why: >-
          A session's lock ends when the connection closes, whatever its duration. A lock also does not restore the
          worker's memory.
        set: {queues.loans.lockDuration: 5m}
      - right: Save the last finished step as the session's state.
        why: The broker stores the session state. The next receiver that accepts the session can read it.
        set: {consumers.worker.keepState: session-state}
      - wrong: Run a second worker, which accepts the session.
        why: It would get the remaining steps, but it would not know which steps are finished.
        set: {consumers.worker.instances: 2, faults: [{crash: worker, instance: 1, at: 25s, down: 5s}]}
      - wrong: Accept the session by its ID after the restart.
        why: That chooses the session. Completed messages are not delivered again.
        set: {consumers.worker.sessionIds: [loan-1]}

  - id: state-outlives-messages
    rules: [SB-SESS-10, SB-SESS-11, SB-SESS-1]
    prompt: >-
      A chat service saves a summary of each conversation as session state. A conversation ends: its last message is
      completed and the receiver is closed. What happens to the summary?
    options:
      - right: It stays there until a receiver clears it.
        why: >-
          The state stays after the session's messages are completed, and counts toward the queue's size. Set it to null
          when you are done.
      - wrong: It is deleted with the last message.
        why: An empty session keeps its state, because more messages may arrive.
      - wrong: It is deleted when the receiver closes.
        why: State exists so that the next receiver can read it.
      - wrong: It expires after the same time as a message.
        why: Messages have a time to live. Session state does not.

  - id: who-can-use-state
    rules: [SB-SESS-10, SB-SESS-11, SB-SESS-4]
    prompt: You plan to keep a workflow's position in session state, on a Standard namespace. Which two statements are true?
    options:
      - wrong: The broker updates it as each message is completed.
        why: The broker only stores the state. Only your code changes it.
      - wrong: All the sessions of a queue share one value.
        why: Each session ID has its own state.
      - wrong: The broker can use it to select messages.
        why: The broker never reads the state. Even a subscription's filter can test only the properties of a message.
      - right: A client must hold the session to read or write it.
        why: You read and write the state through the session receiver, which holds the session's lock.
      - right: It can be as large as one message.
        why: That is 256 KB on Standard. For more, store a reference.

  - id: python-resume-from-state
    rules: [SB-SESS-5, SB-SESS-10]
    sources: [/azure/service-bus-messaging/message-sessions, /python/api/azure-servicebus/azure.servicebus.servicebussession]
    prompt: |-
      You need to accept any free session that has messages, and save its progress for the next receiver of that session.

      How should you complete the code?
    language: python
    code: |
      with client.get_queue_receiver(
              "loans", session_id=[[1]]) as receiver:
          progress = receiver.session.get_state()
          for message in receiver:
              progress = advance(progress, message)
              receiver.[[2]](progress)
              receiver.complete_message(message)
    blanks:
      - - wrong: str(uuid.uuid4())
          why: That accepts a session with a new ID, which has no messages.
        - right: NEXT_AVAILABLE_SESSION
          why: It asks the broker for a session that has messages and that no receiver holds.
        - wrong: '"*"'
          why: There are no wildcards. This asks for the session whose ID is an asterisk.
      - - wrong: session.renew_lock
          why: That renews the session's lock, and stores nothing.
        - wrong: defer_message
          why: That keeps a received message for later. It cannot store a value of your own.
        - right: session.set_state
          why: It stores the value in the broker, under the session's ID.
