- term: shared access signature
  topics: [access-control]
  prose: [shared access signature, SAS]
  names: [access control, SAS token, SAS key, shared access policy, authorization rule, Listen, Manage, rights,
    stored access policy]
  code: [RootManageSharedAccessKey]
  see: [connection string, RBAC, account key]
  rules: [SB-SAS-1, SB-SAS-2, SB-SAS-3, SB-SAS-6, SQ-AUTH-3, SQ-AUTH-4]
  source: /azure/service-bus-messaging/service-bus-sas
  definition:
    en: >-
      A SAS is a token that is signed with a secret key. Anyone who has the token has certain rights on a resource,
      until the token expires.
    th: SAS คือ token ที่เซ็นด้วย key ลับ ใครถือ token นี้ก็มีสิทธิ์ตามที่กำหนดบน resource นั้น จนกว่า token จะหมดอายุ
  serviceBus:
    en: >-
      The key belongs to a shared access policy on a namespace, a queue or a topic, never on a subscription. Each can
      have 12 policies. The rights are `Send`, `Listen` (receive) and `Manage`, which includes both.
    th: >-
      key เป็นของ shared access policy ซึ่งตั้งได้ที่ namespace, queue หรือ topic แห่งละไม่เกิน 12 policy แต่ตั้งที่
      subscription ไม่ได้ สิทธิ์มี `Send`, `Listen` (รับ) และ `Manage` ซึ่งรวมทั้งสองอย่าง
  storageQueue:
    en: >-
      The permissions are `r` (read and peek), `a` (add), `u` (update) and `p` (receive and delete). A queue can have 5
      stored access policies, through which you can revoke a SAS.
    th: >-
      สิทธิ์มี `r` (อ่านและ peek), `a` (เพิ่ม), `u` (update) และ `p` (รับและลบ) แต่ละ queue มี stored access policy ได้
      5 รายการ ซึ่งใช้เพิกถอน SAS ได้

- term: account key
  topics: [access-control, storage-basics]
  prose: [account key, Shared Key]
  names: [access key]
  see: [shared access signature, Microsoft Entra ID]
  rules: [SQ-AUTH-1, SQ-AUTH-2]
  source: /azure/storage/common/storage-account-keys-manage
  definition:
    en: >-
      A secret that gives full access to a whole storage account. Signing requests with it is called Shared Key
      authorization. Microsoft recommends Microsoft Entra ID instead.
    th: >-
      key ลับที่ให้สิทธิ์เต็มกับทั้ง storage account การเซ็น request ด้วย key นี้เรียกว่า Shared Key authorization แต่
      Microsoft แนะนำให้ใช้ Microsoft Entra ID แทน

- term: Microsoft Entra ID
  topics: [access-control]
  prose: [Entra ID]
  names: [Entra, Azure AD, AAD, Azure Active Directory, authentication]
  code: [DefaultAzureCredential]
  see: [RBAC, managed identity, shared access signature]
  rules: [SB-RBAC-3, SQ-AUTH-1]
  source: /azure/service-bus-messaging/service-bus-managed-service-identity
  definition:
    en: >-
      Microsoft's identity service, formerly called Azure Active Directory. It checks who a user or an application is.
      Microsoft recommends it instead of keys, for both services.
    th: >-
      service ด้าน identity ของ Microsoft เดิมชื่อ Azure Active Directory ทำหน้าที่ยืนยันว่าผู้ใช้หรือ application
      เป็นใคร Microsoft แนะนำให้ใช้แทน key กับทั้งสอง service

- term: RBAC
  topics: [access-control]
  prose: [RBAC, role-based access control]
  names: [access control, role, scope, role assignment, authorization, least privilege, Data Owner, Data Sender,
    Data Receiver, Azure Service Bus Data Owner, Azure Service Bus Data Sender, Azure Service Bus Data Receiver,
    Storage Queue Data Contributor, Storage Queue Data Reader, Storage Queue Data Message Sender,
    Storage Queue Data Message Processor]
  code: [UnauthorizedAccessException]
  see: [Microsoft Entra ID, managed identity]
  rules: [SB-RBAC-1, SB-RBAC-2, SQ-AUTH-5]
  source: /azure/service-bus-messaging/service-bus-managed-service-identity
  definition:
    en: >-
      Role-based access control. You give an identity a role, which is a set of rights, on a scope such as one queue.
      Choose the smallest role and scope that are enough.
    th: >-
      role-based access control คือการให้ role ซึ่งเป็นชุดของสิทธิ์ แก่ identity บน scope หนึ่ง เช่น queue เดียว
      ควรเลือก role และ scope ที่เล็กที่สุดที่พอใช้งาน
  serviceBus:
    en: >-
      Azure Service Bus Data Sender sends. Data Receiver receives. Data Owner can do everything. A new assignment can
      take 5 minutes to work.
    th: >-
      Azure Service Bus Data Sender ใช้ส่ง Data Receiver ใช้รับ ส่วน Data Owner ทำได้ทุกอย่าง role
      ที่เพิ่งให้อาจต้องรอถึง 5 นาทีจึงจะมีผล
  storageQueue:
    en: >-
      Storage Queue Data Message Sender sends. Data Message Processor peeks, receives and deletes. Data Reader peeks.
      Data Contributor can do all this, and only it can update a message.
    th: >-
      Storage Queue Data Message Sender ใช้ส่ง Data Message Processor ใช้ peek รับ และลบ Data Reader ใช้ peek ส่วน Data
      Contributor ทำได้ทั้งหมดนี้ และเป็น role เดียวที่ update message ได้

- term: managed identity
  topics: [access-control]
  prose: [managed identity]
  names: [MSI, passwordless]
  see: [Microsoft Entra ID, RBAC]
  rules: [SB-RBAC-3, SQ-AUTH-1]
  source: /azure/service-bus-messaging/service-bus-managed-service-identity
  definition:
    en: >-
      An identity in Microsoft Entra ID that Azure manages for your application. Your code stores no password or key.
      The identity still needs a role.
    th: >-
      identity ใน Microsoft Entra ID ที่ Azure ดูแลให้ application ของเรา โค้ดจึงไม่ต้องเก็บรหัสผ่านหรือ key
      แต่ยังต้องให้ role แก่ identity นั้น

- term: availability zone
  topics: [geo-recovery]
  prose: [availability zone]
  names: [zone, zone redundancy]
  see: [region, Geo-Replication, redundancy]
  rules: [SB-TIER-1, SQ-RED-1]
  source: /azure/reliability/availability-zones-overview
  definition:
    en: >-
      A separate group of data centres inside a region, with its own power and network. Copies in several zones protect
      against the loss of one zone, but not of the whole region.
    th: >-
      กลุ่ม data centre ที่แยกออกจากกันภายใน region เดียว มีไฟฟ้าและ network ของตัวเอง การเก็บสำเนาไว้หลาย zone
      ช่วยได้เมื่อ zone หนึ่งล่ม แต่ช่วยไม่ได้ถ้าล่มทั้ง region
  serviceBus:
    en: All tiers.
    th: มีทุก tier
  storageQueue:
    en: With the redundancy ZRS or GZRS.
    th: ได้เมื่อใช้ redundancy แบบ ZRS หรือ GZRS

- term: geo-disaster recovery
  topics: [geo-recovery]
  prose: [geo-disaster recovery, Geo-DR]
  names: [geo-recovery, disaster recovery, DR, metadata, alias, pairing]
  see: [Geo-Replication, failover]
  rules: [SB-GEO-1, SB-GEO-2, SB-GEO-7, SB-TIER-3, SQ-RED-1]
  source: /azure/service-bus-messaging/service-bus-geo-dr
  definition:
    en: >-
      It copies the entities and settings of a namespace (its metadata) to a namespace in another region. It does not
      copy messages. Clients connect through an alias, a name that points to the primary namespace.
    th: >-
      คัดลอก entity และการตั้งค่าของ namespace (metadata) ไปยัง namespace ในอีก region แต่ไม่คัดลอก message โดย client
      เชื่อมต่อผ่าน alias ซึ่งเป็นชื่อที่ชี้ไปยัง namespace หลัก
  serviceBus:
    en: Premium only. You start the failover; Azure does not. The failover ends the pairing of the two namespaces.
    th: >-
      มีเฉพาะ Premium เราต้องสั่ง failover เอง Azure ไม่ทำให้ และเมื่อ failover แล้ว การจับคู่ของสอง namespace
      จะสิ้นสุดลง
  storageQueue:
    en: Not available. The storage account's redundancy can copy data to another region.
    th: ไม่รองรับ แต่ใช้ redundancy ของ storage account คัดลอกข้อมูลไปอีก region ได้

- term: Geo-Replication
  topics: [geo-recovery]
  prose: [Geo-Replication]
  names: [geo-recovery, replication, synchronous replication, asynchronous replication]
  see: [geo-disaster recovery, failover, redundancy]
  rules: [SB-GEO-3, SB-GEO-4, SB-GEO-5, SB-TIER-3, SB-GEO-6, SQ-RED-1]
  source: /azure/service-bus-messaging/service-bus-geo-replication
  definition:
    en: >-
      It copies the entities and also the messages of a namespace to another region. Synchronous mode loses no message,
      but sends are slower. Asynchronous mode is faster, but a forced failover can lose the newest messages.
    th: >-
      คัดลอกทั้ง entity และ message ของ namespace ไปยังอีก region แบบ synchronous จะไม่มี message หาย แต่ส่งได้ช้าลง แบบ
      asynchronous เร็วกว่า แต่ถ้าบังคับ failover อาจเสีย message ล่าสุดไป
  serviceBus:
    en: Premium only. You cannot send or receive in the secondary region until you promote it.
    th: มีเฉพาะ Premium จะส่งหรือรับที่ region สำรองไม่ได้ จนกว่าจะ promote ขึ้นมา
  storageQueue:
    en: With the redundancy GRS or GZRS. The copy is always asynchronous.
    th: ได้เมื่อใช้ redundancy แบบ GRS หรือ GZRS ซึ่งคัดลอกแบบ asynchronous เสมอ

- term: failover
  topics: [geo-recovery]
  prose: [failover]
  except: [fail over]
  names: [promotion, promote]
  see: [geo-disaster recovery, Geo-Replication]
  rules: [SB-GEO-2, SB-GEO-6, SB-GEO-7, SQ-RED-2, SQ-RED-3]
  source: /azure/service-bus-messaging/service-bus-geo-dr
  definition:
    en: >-
      The change from the primary region to the secondary region, usually after a disaster. Geo-Replication calls it
      promotion.
    th: การสลับจาก region หลักไปใช้ region สำรอง มักทำหลังเกิดภัยพิบัติ ใน Geo-Replication เรียกว่า promotion
  serviceBus:
    en: You start it; Azure does not. A planned promotion waits until the copy is complete. A forced one does not wait.
    th: Azure ไม่สั่งให้ เราต้องสั่งเอง โดย promotion แบบ planned จะรอให้คัดลอกครบก่อน ส่วนแบบ forced ไม่รอ
  storageQueue:
    en: It can lose the newest messages. The copy is usually less than 15 minutes behind.
    th: อาจเสีย message ล่าสุดไป ปกติสำเนาจะตามหลังไม่ถึง 15 นาที

- term: redundancy
  topics: [geo-recovery, storage-basics]
  prose: [LRS, ZRS, GRS, GZRS]
  names: [RA-GRS, RA-GZRS, geo-redundant storage]
  see: [availability zone, failover, Geo-Replication]
  rules: [SQ-RED-1, SQ-RED-2]
  source: /azure/storage/common/storage-redundancy
  definition:
    en: The setting of a storage account that says where Azure keeps copies of its data.
    th: การตั้งค่าของ storage account ที่กำหนดว่า Azure จะเก็บสำเนาข้อมูลไว้ที่ไหนบ้าง
  limits:
    en: >-
      LRS keeps 3 copies in one data centre, and ZRS keeps them in 3 zones. GRS and GZRS add a copy in another region.
      With RA-GRS and RA-GZRS you can read that copy, but you cannot receive messages from it.
    th: >-
      LRS เก็บ 3 สำเนาใน data centre เดียว ZRS กระจายไว้ 3 zone ส่วน GRS และ GZRS เพิ่มสำเนาในอีก region ถ้าใช้ RA-GRS
      หรือ RA-GZRS จะอ่านสำเนานั้นได้ แต่ receive message จากที่นั่นไม่ได้
