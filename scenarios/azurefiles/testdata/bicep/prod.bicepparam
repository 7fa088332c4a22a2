using 'main.bicep'

param env = 'prod'
param lock = 'PT2M'
param password = 'hunter2'
