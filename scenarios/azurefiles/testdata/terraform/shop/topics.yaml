sales:
  audit: {}
  europe: {properties: {region: eu, version: 2}}
stock:
  low: {sql: "count < 10"}
