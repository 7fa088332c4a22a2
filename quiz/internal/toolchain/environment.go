package toolchain

import (
	"regexp"
	"slices"
)

// azureAccount matches a variable that leads to a real namespace or account, by its name or by its value.
var azureAccount = regexp.MustCompile(`(?is)^(SERVICEBUS_|AZURE_)|(SharedAccessKey|SharedAccessSignature|AccountKey)\s*=` +
	`|\.(servicebus|queue\.core)\.(windows|usgovcloudapi|chinacloudapi)\.`)

// withoutAzure returns the learner's environment without their Azure accounts. The judge adds its own connection strings.
func withoutAzure(env []string) []string { return slices.DeleteFunc(env, azureAccount.MatchString) }
