package serve

import (
	"fmt"
	"os"
)

// Environment returns the variables that lead a program to the services. It writes the certificates that they name to a folder.
func (s *Server) Environment(folder string) ([]string, error) {
	trust, err := writeTrust(folder, s.authority, os.Getenv, systemBundles)
	if err != nil {
		return nil, fmt.Errorf("cannot write the certificate for the command: %w", err)
	}
	return append(trust,
		"SERVICEBUS_CONNECTION_STRING="+s.ServiceBusConnectionString(),
		"AZURE_STORAGE_CONNECTION_STRING="+s.StorageConnectionString(),
		"QUEUELAB_URL="+s.ControlURL()), nil
}
