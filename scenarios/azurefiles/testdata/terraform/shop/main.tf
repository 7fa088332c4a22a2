variable "env" {
  type = string
}

variable "api_key" {
  type      = string
  sensitive = true
}

variable "queues" {
  type = map(object({
    lock       = optional(string, "PT1M")
    deliveries = optional(number, 10)
    sessions   = optional(bool, false)
  }))
}

locals {
  group  = "shop-${var.env}"
  topics = yamldecode(file("${path.module}/topics.yaml"))
}

module "bus" {
  source = "./modules/bus"
  name   = "sb-${local.group}"
  sku    = var.env == "prod" ? "Standard" : "Basic"
  queues = var.queues
}

module "topic" {
  source        = "./modules/topic"
  for_each      = local.topics
  name          = each.key
  namespace_id  = module.bus.id
  subscriptions = each.value
}

resource "azurerm_storage_account" "data" {
  name                      = replace(local.group, "/[^a-z]/", "")
  resource_group_name       = local.group
  location                  = "westeurope"
  account_tier              = "Standard"
  account_replication_type  = "RAGRS"
  shared_access_key_enabled = false
}

resource "azurerm_storage_queue" "images" {
  count              = 2
  name               = format("images-%02d", count.index + 1)
  storage_account_id = azurerm_storage_account.data.id
}

resource "azurerm_service_plan" "plan" {
  name                         = "plan"
  resource_group_name          = local.group
  location                     = "westeurope"
  os_type                      = "Linux"
  sku_name                     = "EP2"
  maximum_elastic_worker_count = 12
}

resource "azurerm_linux_function_app" "mail" {
  name                          = "mail"
  resource_group_name           = local.group
  location                      = "westeurope"
  service_plan_id               = azurerm_service_plan.plan.id
  storage_account_name          = azurerm_storage_account.data.name
  storage_uses_managed_identity = true

  app_settings = {
    AzureFunctionsJobHost__extensions__serviceBus__maxConcurrentCalls = 4
    Database                                                          = "Password=hunter2"
  }

  site_config {
    app_scale_limit          = 6
    elastic_instance_minimum = 2
  }
}

resource "azurerm_container_app" "billing" {
  name                         = "billing"
  resource_group_name          = local.group
  container_app_environment_id = "/subscriptions/0/resourceGroups/shop/providers/Microsoft.App/managedEnvironments/shop"
  revision_mode                = "Single"

  secret {
    name  = "key"
    value = var.api_key
  }

  template {
    min_replicas = 1

    container {
      name   = "billing"
      image  = "billing:1"
      cpu    = 0.5
      memory = "1Gi"
    }

    custom_scale_rule {
      name             = "orders"
      custom_rule_type = "azure-servicebus"
      metadata         = { queueName = module.bus.queues["orders"].name, messageCount = 20 }
    }
  }
}
