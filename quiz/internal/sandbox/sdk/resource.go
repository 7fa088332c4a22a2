package sdk

import (
	"strconv"
	"strings"

	"example.com/queuelab/sim/kit/shell"
	"example.com/queuelab/sim/kit/text"
	"example.com/queuelab/sim/model"
)

const (
	secondNamespace = resourceName + "-2"
	alias           = "--alias " + resourceName + "-alias"
)

// CreateNamespace creates a Service Bus namespace.
func CreateNamespace(n model.Namespace) Code {
	flags := []string{resourceGroup, "--name " + resourceName, "--sku " + text.Capital(n.Tier.String())}
	if n.MessagingUnits > 1 {
		flags = append(flags, "--capacity "+strconv.Itoa(n.MessagingUnits))
	}
	if n.Partitions > 1 {
		flags = append(flags, "--premium-messaging-partitions "+strconv.Itoa(n.Partitions))
	}
	if n.DisableLocalAuth {
		flags = append(flags, "--disable-local-auth true")
	}
	commands := az("servicebus namespace create", flags...)
	switch n.Geo.Mode {
	case model.DisasterRecovery:
		commands = append(commands, "# "+secondNamespace+" is a new Premium namespace in another region.")
		commands = append(commands,
			az("servicebus georecovery-alias set", resourceGroup, inNamespace, alias, "--partner-namespace "+secondNamespace)...)
	case model.Synchronous, model.Asynchronous:
		commands = append(commands, "# Then turn on Geo-Replication, and choose the second region.")
	}
	return Code{CLI: commands}
}

// CreateAccount creates a Storage account.
func CreateAccount(a model.Account) Code {
	flags := []string{resourceGroup, "--name " + resourceName, "--sku Standard_" + strings.ReplaceAll(a.Redundancy, "-", "")}
	if !a.AllowSharedKeyAccess {
		flags = append(flags, "--allow-shared-key-access false")
	}
	return Code{CLI: az("storage account create", flags...)}
}

// Failover moves a service to its second region.
func Failover(service model.Service, mode model.GeoMode, planned bool) Code {
	flags := []string{resourceGroup, "--name " + resourceName}
	switch {
	case service == model.Storage && planned:
		return Code{CLI: az("storage account failover", append(flags, "--failover-type Planned")...)}
	case service == model.Storage:
		return Code{CLI: az("storage account failover", flags...)}
	case mode == model.DisasterRecovery:
		return Code{CLI: az("servicebus georecovery-alias fail-over", resourceGroup, "--namespace-name "+secondNamespace, alias)}
	}
	return Code{CLI: az("servicebus namespace failover",
		resourceGroup, inNamespace, `--primary-location "$SECOND_REGION"`, "--force "+strconv.FormatBool(!planned))}
}

// Grant gives a client a role or a shared access signature. Scope is nil for the whole namespace or account.
func Grant(client string, g model.Grant, service model.Service, scope *model.Entity) Code {
	var code Code
	switch host := quote(resourceName + ".servicebus.windows.net"); {
	case g.Role != "":
		if service == model.ServiceBus {
			code = both(cs("var client = new ServiceBusClient", host, "new DefaultAzureCredential()"),
				py("client = ServiceBusClient", host, "DefaultAzureCredential()"))
		}
		code.CLI = az("role assignment create", `--assignee "$PRINCIPAL_ID"`, flag("role", g.Role), "--scope "+scopeOf(service, scope))
	case service == model.Storage:
		code.CLI = storageSignature(g.Rights, scope)
	default:
		code = both(cs("var client = new ServiceBusClient", "connectionString"),
			py("client = ServiceBusClient.from_connection_string", "connection_string"))
		code.CLI = authorizationRule(client, g.Rights, scope)
	}
	return code
}

// scopeOf writes a resource's id, below that of the namespace or the account.
func scopeOf(service model.Service, e *model.Entity) string {
	id := `"$NAMESPACE_ID"`
	if service == model.Storage {
		id = `"$ACCOUNT_ID"`
	}
	var below string
	switch {
	case e == nil:
		return id
	case service == model.Storage:
		below = "/queueServices/default/queues/" + e.Name
	case e.Kind == model.SubscriptionEntity:
		below = "/topics/" + e.Parent + "/subscriptions" + e.Name[len(e.Parent):]
	case e.Kind == model.TopicEntity:
		below = "/topics/" + e.Name
	default:
		below = "/queues/" + e.Name
	}
	return id + shell.Quote(below)
}

func authorizationRule(name string, rights model.Rights, scope *model.Entity) []string {
	on, flags := "namespace", []string{resourceGroup, inNamespace}
	switch {
	case scope == nil:
	case scope.Kind == model.QueueEntity:
		on, flags = "queue", append(flags, flag("queue-name", scope.Name))
	case scope.Kind == model.TopicEntity:
		on, flags = "topic", append(flags, flag("topic-name", scope.Name))
	default: // A subscription has no such rules (SB-SAS-1).
		on, flags = "topic", append(flags, flag("topic-name", scope.Parent))
	}
	flags = append(flags, flag("name", name), "--rights "+strings.Join(RightNames(rights), " "))
	return az("servicebus "+on+" authorization-rule create", flags...)
}

func storageSignature(rights model.Rights, scope *model.Entity) []string {
	letters := ""
	for _, name := range RightNames(rights) {
		letters += strings.ToLower(name[:1])
	}
	flags := []string{inAccount, "--permissions " + letters, `--expiry "$EXPIRY"`}
	if scope == nil {
		return az("storage account generate-sas", append(flags, "--services q", "--resource-types co")...)
	}
	return az("storage queue generate-sas", append(flags, flag("name", scope.Name))...)
}

// Right is a right of Service Bus, or a permission of Storage, with Azure's name for it.
type Right struct {
	Name   string
	Rights model.Rights
}

// Rights lists them, each before any that includes it.
func Rights() []Right {
	return []Right{
		{"Send", model.RightSend}, {"Listen", model.RightListen}, {"Manage", model.RightManage},
		{"Read", model.RightRead}, {"Add", model.RightAdd}, {"Update", model.RightUpdate}, {"Process", model.RightProcess},
	}
}

// RightNames names the rights of a set.
func RightNames(set model.Rights) (names []string) {
	for _, right := range Rights() {
		if set&right.Rights == right.Rights {
			names = append(names, right.Name)
		}
	}
	return names
}
