import os

from azure.servicebus.management import ServiceBusAdministrationClient, SqlRuleFilter

with ServiceBusAdministrationClient.from_connection_string(
    os.environ["SERVICEBUS_CONNECTION_STRING"],
    connection_verify=os.environ["QUEUELAB_CA_FILE"],  # only for QueueLab's certificate
) as admin:
    # TODO: review must get the large emea orders, and no others.
    admin.create_rule(
        "orders",
        "review",
        "large-emea",
        filter=SqlRuleFilter("region = 'emea' AND total >= 1000"),
    )
