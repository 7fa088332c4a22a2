- term: shared access signature
  topics: [access-control]
  prose: [shared access signature, SAS]
  names: [SAS token, SAS key, shared access policy, authorization rule, RootManageSharedAccessKey, Listen, Manage,
    rights, stored access policy]
  see: [connection string, RBAC, account key]
  rules: [SB-SAS-1, SB-SAS-2, SB-SAS-3, SB-SAS-6, SQ-AUTH-3, SQ-AUTH-4]
  source: /azure/service-bus-messaging/service-bus-sas
  definition:
    en: >-
      A token that is signed with a secret key. Anyone who has the token has certain rights on a resource, until the
      token expires.

- term: Microsoft Entra ID
  topics: [access-control]
  prose: [Entra ID]
  names: [Entra, Azure AD, AAD, Azure Active Directory, authentication, DefaultAzureCredential]
  see: [RBAC, managed identity, shared access signature]
  rules: [SB-RBAC-3, SQ-AUTH-1]
  source: /azure/service-bus-messaging/service-bus-managed-service-identity
  definition:
    en: >-
      Microsoft's identity service, formerly called Azure Active Directory. It checks who a user or an application is.
      Microsoft recommends it instead of keys, for both services.

- term: RBAC
  topics: [access-control]
  prose: [RBAC, role-based access control]
  names: [role, role assignment, authorization, least privilege, Data Owner, Data Sender, Data Receiver,
    Azure Service Bus Data Owner, Azure Service Bus Data Sender, Azure Service Bus Data Receiver,
    Storage Queue Data Contributor, Storage Queue Data Reader, Storage Queue Data Message Sender,
    Storage Queue Data Message Processor, UnauthorizedAccessException]
  see: [Microsoft Entra ID, managed identity]
  rules: [SB-RBAC-1, SB-RBAC-2, SQ-AUTH-5]
  source: /azure/service-bus-messaging/service-bus-managed-service-identity
  definition:
    en: >-
      Role-based access control. You give an identity a role, which is a set of rights, on a scope such as one queue.
      Choose the smallest role and scope that are enough.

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

- term: availability zone
  topics: [geo-recovery]
  prose: [availability zone]
  names: [zone, zone redundancy, region]
  see: [Geo-Replication, redundancy]
  rules: [SB-TIER-1, SQ-RED-1]
  source: /azure/service-bus-messaging/service-bus-outages-disasters
  definition:
    en: >-
      A region is an area in which Azure has data centres. An availability zone is a separate group of them, with its
      own power and network. Copies in several zones protect against the loss of one zone, but not of the whole region.

- term: geo-disaster recovery
  topics: [geo-recovery]
  prose: [geo-disaster recovery, Geo-DR]
  names: [disaster recovery, DR, alias, pairing]
  see: [Geo-Replication, failover]
  rules: [SB-GEO-1, SB-GEO-2, SB-GEO-7, SB-TIER-3]
  source: /azure/service-bus-messaging/service-bus-geo-dr
  definition:
    en: >-
      It copies the entities and settings of a namespace (its metadata) to a namespace in another region. It does not
      copy messages. Clients connect through an alias, a name that points to the primary namespace.

- term: Geo-Replication
  topics: [geo-recovery]
  prose: [Geo-Replication]
  names: [replication, synchronous replication, asynchronous replication, RPO]
  see: [geo-disaster recovery, failover, redundancy]
  rules: [SB-GEO-3, SB-GEO-4, SB-GEO-5, SB-TIER-3]
  source: /azure/service-bus-messaging/service-bus-geo-replication
  definition:
    en: >-
      It copies the entities and also the messages of a namespace to another region. Synchronous mode loses no message,
      but sends are slower. Asynchronous mode is faster, but a forced failover can lose the newest messages.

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
