- term: rule
  topics: [filters]
  prose: [subscription rule, default rule]
  code: [$Default, CreateRuleAsync, DeleteRuleAsync, CreateRuleOptions, ServiceBusRuleManager]
  see: [filter, action, subscription]
  rules: [SB-TOP-2, SB-TOP-3, SB-TOP-4, SB-TOP-5, CH-CMP-13]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      A rule tells a subscription which messages to take. It has a name, one filter and an optional action. A
      subscription that is created without a rule gets `$Default`, which takes every message. Delete it, or your own
      filters exclude nothing.
    th: >-
      rule บอก subscription ว่าจะรับ message ไหน ประกอบด้วยชื่อ, filter หนึ่งตัว และ action ซึ่งจะมีหรือไม่ก็ได้
      subscription ที่สร้างโดยไม่ระบุ rule จะได้ `$Default` ซึ่งรับทุก message ต้องลบออก
      ไม่เช่นนั้น filter ของเราจะกรองอะไรไม่ได้เลย
  serviceBus:
    en: All matching rules without an action give one copy together. Each matching rule with an action gives one more.
    th: >-
      rule ที่ match และไม่มี action จะให้สำเนารวมกันแค่ชุดเดียว ส่วน rule ที่ match และมี action จะให้สำเนาเพิ่ม rule
      ละชุด
  storageQueue:
    en: No subscriptions, so no rules.
    th: ไม่มี subscription จึงไม่มี rule

- term: filter
  topics: [filters]
  prose: [filter]
  names: [topic filter, subscription filter]
  see: [SQL filter, correlation filter, boolean filter, rule]
  rules: [SB-TOP-2, SB-TOP-7, F-NAME-13, F-LIM-3, CH-CMP-13]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      The condition of a rule. It tests the properties of a message, and can never read the body. There are three kinds:
      SQL, correlation and boolean.
    th: เงื่อนไขของ rule ใช้ตรวจ property ของ message แต่อ่าน body ไม่ได้ มีสามชนิด คือ SQL, correlation และ boolean
  serviceBus:
    en: >-
      Up to 2,000 SQL filters and 100,000 correlation filters for each topic. If no subscription takes a message, the
      send succeeds and the message is dropped.
    th: >-
      แต่ละ topic มี SQL filter ได้ถึง 2,000 และ correlation filter ได้ถึง 100,000 ถ้าไม่มี subscription ไหนรับ
      การส่งจะสำเร็จ แต่ message จะถูกทิ้ง
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: SQL filter
  topics: [filters]
  prose: [SQL filter]
  names: [SQL, filter-sql-expression]
  code: [SqlRuleFilter]
  see: [correlation filter, action]
  rules: [F-GRAM-1, F-NAME-1, F-LIM-1, F-LIM-3, F-LIM-4]
  source: /azure/service-bus-messaging/service-bus-messaging-sql-filter
  definition:
    en: >-
      A filter that is written like a SQL condition, such as `total > 100 AND region = 'EU'`. Use it for ranges, `OR`
      and `LIKE`. The name of a system property starts with `sys.`. It is slower than a correlation filter.
    th: >-
      filter ที่เขียนเหมือนเงื่อนไข SQL เช่น `total > 100 AND region = 'EU'` ใช้เมื่อต้องเทียบช่วงค่า หรือใช้ `OR` และ
      `LIKE` ชื่อของ system property ต้องขึ้นต้นด้วย `sys.` ทำงานช้ากว่า correlation filter
  serviceBus:
    en: Up to 1,024 characters each, and 2,000 for each topic.
    th: ยาวได้ถึง 1,024 ตัวอักษร และมีได้ถึง 2,000 ต่อ topic
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: correlation filter
  topics: [filters]
  prose: [correlation filter]
  code: [CorrelationRuleFilter]
  see: [SQL filter, CorrelationId]
  rules: [F-CORR-1, F-CORR-2, F-CORR-3, F-LIM-3, F-LIM-4]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      A filter that lists properties and their values. It matches when all of them are equal to the message's. Letter
      case matters in values. It is faster than a SQL filter, so use it when equality is enough.
    th: >-
      filter ที่ระบุ property พร้อมค่าที่ต้องการ จะ match เมื่อทุกค่าตรงกับของ message โดยตัวพิมพ์เล็กใหญ่ต้องตรงกันด้วย
      ทำงานเร็วกว่า SQL filter จึงควรใช้เมื่อแค่เทียบว่าเท่ากัน
  serviceBus:
    en: Up to 100,000 for each topic.
    th: มีได้ถึง 100,000 ต่อ topic
  storageQueue:
    en: Not available.
    th: ไม่รองรับ

- term: boolean filter
  topics: [filters]
  prose: [boolean filter, true filter, false filter]
  code: [TrueRuleFilter, FalseRuleFilter]
  see: [rule, filter]
  rules: [F-BOOL-1, SB-SDK-8]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: The true filter takes every message, and the false filter takes none. The rule `$Default` has a true filter.
    th: true filter รับทุก message ส่วน false filter ไม่รับเลย rule `$Default` ใช้ true filter

- term: action
  topics: [filters]
  prose: [rule action, SQL action]
  code: [SqlRuleAction, RuleName]
  see: [rule, SQL filter]
  rules: [SB-TOP-2, SB-TOP-5, F-ACT-1, F-ACT-3, F-ACT-5, F-LIM-1, F-NAME-13]
  source: /azure/service-bus-messaging/topic-filters
  definition:
    en: >-
      The part of a rule that changes the properties of the subscription's copy, such as `SET priority = 'high'`. Each
      matching rule with an action makes its own copy.
    th: >-
      ส่วนของ rule ที่แก้ property ในสำเนาของ subscription นั้น เช่น `SET priority = 'high'` ทุก rule ที่ match และมี
      action จะสร้างสำเนาของตัวเอง
  serviceBus:
    en: >-
      `SET` and `REMOVE`, in up to 1,024 characters. The copy gets the property `RuleName`. An action cannot change the
      body.
    th: >-
      ใช้ `SET` และ `REMOVE` ได้ ยาวไม่เกิน 1,024 ตัวอักษร สำเนาจะได้ property `RuleName` เพิ่มมา action แก้ body ไม่ได้
  storageQueue:
    en: Not available.
    th: ไม่รองรับ
