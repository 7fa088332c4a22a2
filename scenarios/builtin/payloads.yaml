title: Filters read properties, never the body
about: |
  Partners send 100 invoices as JSON, XML, Avro or text. Each has a total in its body (the payload).
  An approver wants the 20 with a total over 1,000.
topics:
  invoices:
    subscriptions:
      large:
        rules:
          total: {sql: total > 1000}
producers:
  partners:
    to: invoices
    every: 1s
    count: 100
    contentType: {cycle: [application/json, application/xml, avro/binary, text/plain]}
consumers:
  approver: {from: invoices/large, work: 100ms}
expect: {acknowledged: 100, pending: 0}
variants:
  content-type:
    about: >-
      routes by `ContentType` instead: JSON to one subscription, and the rest to another.
    set:
      topics.invoices.subscriptions:
        json:
          rules:
            type: {correlation: {contentType: application/json}}
        other:
          rules:
            type: {sql: "sys.ContentType <> 'application/json'"}
      consumers:
        json-reader: {from: invoices/json, work: 100ms}
        converter: {from: invoices/other, work: 100ms}
    expect:
      unmatched: 0
      entities:
        invoices/json: {completed: 25}
        invoices/other: {completed: 75}
  body-filter:
    about: uses the filter `total > 1000`, with the total only in the body.
    expect: {unmatched: 100, completed: 0, deadLettered: 0}
  property:
    about: uses the filter `total > 1000`, and sends the total as a user property too.
    set:
      producers.partners.properties: {total: {cycle: [40, 120, 300, 750, 2500]}}
    expect: {unmatched: 80, completed: 20}
  storage-plain:
    about: >-
      sends all the invoices to a Storage queue as plain text, the SDK's default. Azure Functions
      receives them.
    set:
      topics: null
      queues: {invoices: {service: storage}}
      producers.partners.contentType: null
      consumers.approver.from: invoices
      consumers.approver.host: functions
    expect: {runs: 0, deadLettered: 100}
  storage-base64:
    about: does the same, but encodes them as Base64.
    set:
      topics: null
      queues: {invoices: {service: storage}}
      producers.partners.contentType: null
      producers.partners.encoding: base64
      consumers.approver.from: invoices
      consumers.approver.host: functions
    expect: {completed: 100, deadLettered: 0}
focus:
  problem: body-filter
  fix: property
  figures:
    completed: Invoices received
    unmatched: Matched no rule
    deadLettered: In poison queue
  event: unmatched
  finding: |
    With the total only in the body, the filter matched {body-filter.completed} of
    {body-filter.acknowledged} invoices. With the total in a user property, it matched the
    {property.completed} large ones.

    Functions expects Base64, so it moved all {storage-plain.deadLettered} plain-text invoices to
    the poison queue.
  why: |
    To Service Bus, a body is only bytes. `ContentType` tells the receiver how to read them. A
    message that matches no rule is discarded, and its send still succeeds. A Storage message is
    text, and has no user properties.
  try: |
    Try it with `--variant storage-base64 --set producers.partners.size=50KB`. With Base64, only 48
    KB fits.
