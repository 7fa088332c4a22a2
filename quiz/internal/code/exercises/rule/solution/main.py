import os

from azure.servicebus.management import ServiceBusAdministrationClient, SqlRuleFilter

with ServiceBusAdministrationClient.from_connection_string(
    os.environ["SERVICEBUS_CONNECTION_STRING"],
    connection_verify=os.environ["QUEUELAB_CA_FILE"],  # only for QueueLab's certificate
) as admin:
    admin.create_rule(
        "orders",
        "review",
        "large-emea",
        filter=SqlRuleFilter("region = 'emea' AND total >= 1000"),
    )
    # A subscription gets what any of its rules matches, and this one matches everything.
    admin.delete_rule("orders", "review", "$Default")
