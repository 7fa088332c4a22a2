using Azure.Messaging.ServiceBus.Administration;

var connectionString = Environment.GetEnvironmentVariable("SERVICEBUS_CONNECTION_STRING");
var admin = new ServiceBusAdministrationClient(connectionString);

// TODO: review must get the large emea orders, and no others.
var filter = new SqlRuleFilter("region = 'emea' AND total >= 1000");
await admin.CreateRuleAsync("orders", "review", new CreateRuleOptions("large-emea", filter));
