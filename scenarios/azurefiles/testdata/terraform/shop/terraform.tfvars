env     = "prod"
api_key = "hunter2"
queues = {
  mail   = {}
  orders = { lock = "PT2M", deliveries = 3, sessions = true }
}
