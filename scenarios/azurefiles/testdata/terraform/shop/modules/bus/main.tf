variable "name" {}
variable "sku" {}
variable "queues" {}

resource "azurerm_servicebus_namespace" "this" {
  name                = var.name
  resource_group_name = "shop"
  location            = "westeurope"
  sku                 = var.sku
  local_auth_enabled  = false
}

resource "azurerm_servicebus_queue" "this" {
  for_each             = var.queues
  name                 = each.key
  namespace_id         = azurerm_servicebus_namespace.this.id
  lock_duration        = each.value.lock
  max_delivery_count   = each.value.deliveries
  requires_session     = each.value.sessions
  partitioning_enabled = each.value.sessions
  auto_delete_on_idle  = each.key == "mail" ? "P7D" : null
}

output "id" {
  value = azurerm_servicebus_namespace.this.id
}

output "queues" {
  value = azurerm_servicebus_queue.this
}
