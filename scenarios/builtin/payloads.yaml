title: The broker never reads the body
about: |
  Partners send 100 invoices as JSON, XML, Avro or plain text. To Service Bus a
  body is only bytes; `ContentType` tells the receiver how to read them. Every
  invoice has a total in its body, and one in five is over 1,000.

  - **content-type** routes on that property: a JSON reader gets its 25, and
    another reader the rest.
  - **body-filter** wants the large invoices, with the rule `total > 1000`. Rules
    cannot see the body, so nothing matches. The sends succeed and all 100 are
    discarded.
  - **property** copies the total into a user property, and the rule finds its 20.
  - **storage-plain** sends text to a Storage queue, as the current SDK does by
    default. The Functions trigger expects Base64, so all 100 go to the poison
    queue and the function never runs.
  - **storage-base64** encodes them. A Storage message is text with no
    properties, so binary formats such as Avro need this anyway.

  Look at what matched no rule, what was dead-lettered and what was completed.

  Try `--variant storage-base64 --set producers.partners.size=50KB`: Base64
  leaves room for 48 KB.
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
    expect: {unmatched: 100, completed: 0, deadLettered: 0}
  property:
    set:
      producers.partners.properties: {total: {cycle: [40, 120, 300, 750, 2500]}}
    expect: {unmatched: 80, completed: 20}
  storage-plain:
    set:
      topics: null
      queues: {invoices: {service: storage}}
      producers.partners.contentType: null
      consumers.approver.from: invoices
      consumers.approver.host: functions
    expect: {runs: 0, deadLettered: 100}
  storage-base64:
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
  figures: [completed, unmatched, deadLettered]
  event: unmatched
