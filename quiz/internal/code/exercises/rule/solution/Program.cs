using Azure.Messaging.ServiceBus.Administration;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
var admin = new ServiceBusAdministrationClient(connectionString);

var filter = new SqlRuleFilter("region = 'emea' AND total >= 1000");
await admin.CreateRuleAsync("orders", "review", new CreateRuleOptions("large-emea", filter));

// A subscription gets what any of its rules matches, and this one matches everything.
await admin.DeleteRuleAsync("orders", "review", RuleProperties.DefaultRuleName);
