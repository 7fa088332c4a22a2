package azurefiles

import "regexp"

var manifestStart = regexp.MustCompile(`(?m)^apiVersion:`)

func identifyManifests(string, []byte) ([]document, error) { return nil, nil }
func (rs *resourceSet) readManifest(*value)                {}
