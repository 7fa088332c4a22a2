package trace

import (
	"regexp"
	"slices"
	"strings"

	"example.com/queuelab/sim/filter"
	"example.com/queuelab/sim/model"
)

// secret finds the key of a connection string, the signature of a SAS, or a JSON Web Token.
var secret = regexp.MustCompile(`(?i:SharedAccessKey|AccountKey|sig)=[^;&\s"'<>]+|eyJ[\w-]+\.[\w-]+\.[\w-]*`)

// WithoutSecrets masks the keys and tokens that a program has put into a message's fields, or into the reason for a dead
// letter. No event has the credentials that a client connects with. Each text keeps its length, and so a message its size.
func WithoutSecrets(e model.Event) model.Event {
	for _, s := range []*string{&e.Message, &e.Session, &e.Reason, &e.Description} {
		*s = mask(*s)
	}
	if e.Fields == nil || !slices.ContainsFunc(e.Fields.System[:], hasSecret) &&
		!slices.ContainsFunc(e.Fields.User, func(p filter.Property) bool { return hasSecret(p.Value) }) {
		return e
	}
	e.Fields = e.Fields.Clone()
	for i := range e.Fields.System {
		maskValue(&e.Fields.System[i])
	}
	for i := range e.Fields.User {
		maskValue(&e.Fields.User[i].Value)
	}
	return e
}

func hasSecret(v filter.Value) bool {
	return v.Kind() == filter.KindString && mask(v.Text()) != v.Text()
}

func maskValue(v *filter.Value) {
	if hasSecret(*v) {
		*v = filter.String(mask(v.Text()))
	}
}

func mask(s string) string {
	if !strings.Contains(s, "=") && !strings.Contains(s, "eyJ") { // The services wait, and the search is slow.
		return s
	}
	return secret.ReplaceAllStringFunc(s, func(found string) string {
		kept := strings.IndexByte(found, '=') + 1
		return found[:kept] + strings.Repeat("*", len(found)-kept)
	})
}
