variable "name" {}
variable "namespace_id" {}
variable "subscriptions" {}

resource "azurerm_servicebus_topic" "this" {
  name                = var.name
  namespace_id        = var.namespace_id
  default_message_ttl = "P1D"
}

resource "azurerm_servicebus_subscription" "this" {
  for_each           = var.subscriptions
  name               = each.key
  topic_id           = azurerm_servicebus_topic.this.id
  max_delivery_count = 5
}

resource "azurerm_servicebus_subscription_rule" "this" {
  for_each        = { for name, filter in var.subscriptions : name => filter if length(filter) > 0 }
  name            = "only-${each.key}"
  subscription_id = azurerm_servicebus_subscription.this[each.key].id
  filter_type     = can(each.value.sql) ? "SqlFilter" : "CorrelationFilter"
  sql_filter      = try(each.value.sql, null)

  dynamic "correlation_filter" {
    for_each = try([each.value.properties], [])
    content {
      properties = correlation_filter.value
    }
  }
}
