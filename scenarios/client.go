package scenarios

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/queuelab/sim/kit/suggest"
	yf "example.com/queuelab/sim/kit/yamlfile"
	"example.com/queuelab/sim/model"
)

// clientSpec holds the keys that producers and consumers share.
type clientSpec struct {
	language model.Language
	retry    retrySpec
	grants   []grantSpec
}

type retrySpec struct {
	yf.Given
	model.Retry
}

type grantSpec struct {
	yf.Given
	model.Grant
	role int
}

const (
	serviceBusRights = model.RightSend | model.RightListen
	storageRights    = model.RightRead | model.RightAdd | model.RightUpdate | model.RightProcess
)

func clientFields() []yf.Field[clientSpec] {
	type s = clientSpec
	return []yf.Field[s]{
		yf.Key("sdk", "The client library, whose defaults apply.",
			languageType(), func(s *s) *model.Language { return &s.language }).Default("dotnet"),
		yf.Key("clientRetryOptions", "How calls to the broker are retried.",
			retryType(), func(s *s) *retrySpec { return &s.retry }).Default("{}").Alias("retryOptions"),
		yf.Key("access", "The signatures and roles that the client holds. Without this key, every right.",
			yf.OneOrMore(grantType()), func(s *s) *[]grantSpec { return &s.grants }),
	}
}

func retryType() yf.Type[retrySpec] {
	type s = retrySpec
	return yf.Table[s]{What: "clientRetryOptions", Fields: []yf.Field[s]{
		yf.Key("mode", "Whether the wait grows with each retry. Without this, the sdk's; in .NET, exponential.",
			either("exponential", "fixed"), func(s *s) *bool { return &s.Fixed }),
		yf.Key("maxRetries", "Retries of one call. Without this, 3; in .NET on Storage, 5.",
			intIn(0, model.MaxRetries, "SB-RETRY-1"), func(s *s) *int { return &s.MaxRetries }),
		yf.Key("delay", "The base of the wait between tries. Without this, the sdk's; in .NET, 800ms.",
			durationWithin(model.RetryDelayRange), func(s *s) *time.Duration { return &s.Delay }),
		yf.Key("maxDelay", "The longest wait between tries. Without this, the sdk's; in .NET, 1m.",
			timeType, func(s *s) *time.Duration { return &s.MaxDelay }),
		yf.Key("tryTimeout", "How long a receive waits, and a lost reply goes unnoticed. Without this, 1m; on Storage, 100s.",
			durationWithin(model.TryTimeoutRange), func(s *s) *time.Duration { return &s.TryTimeout }),
	}}.Type()
}

// over fills in a client's defaults.
func (spec *retrySpec) over(defaults model.Retry) model.Retry {
	return model.Retry{
		Fixed:      givenOr(&spec.Given, "mode", spec.Fixed, defaults.Fixed),
		MaxRetries: givenOr(&spec.Given, "maxRetries", spec.MaxRetries, defaults.MaxRetries),
		Delay:      cmp.Or(spec.Delay, defaults.Delay),
		MaxDelay:   givenOr(&spec.Given, "maxDelay", spec.MaxDelay, defaults.MaxDelay),
		TryTimeout: cmp.Or(spec.TryTimeout, defaults.TryTimeout),
	}
}

// languageType also takes the other names that people have for a language.
func languageType() yf.Type[model.Language] {
	others := map[string]model.Language{
		".net": model.DotNet, "c#": model.DotNet, "csharp": model.DotNet, "golang": model.Go,
		"js": model.JavaScript, "node": model.JavaScript, "nodejs": model.JavaScript, "node.js": model.JavaScript,
		"typescript": model.JavaScript,
	}
	names := yf.Enum[model.Language]("dotnet", "java", "javascript", "python", "go")
	return yf.Type[model.Language]{Schema: names.Schema, Decode: func(d *yf.Decoder, n *yf.Node) model.Language {
		if language, found := others[strings.ToLower(n.Text)]; found {
			return language
		}
		return names.Decode(d, n)
	}}
}

// rightsType is one or more rights by name, or Storage's permission letters (SQ-AUTH-3).
func rightsType() yf.Type[model.Rights] {
	names := []string{"Send", "Listen", "Manage", "Read", "Add", "Update", "Process"}
	rights := []model.Rights{
		model.RightSend, model.RightListen, model.RightManage, model.RightRead, model.RightAdd, model.RightUpdate, model.RightProcess,
	}
	const letters, firstLettered = "raup", 3
	schema := &yf.Schema{Type: []string{"string"}, Examples: names}
	one := yf.Scalar("a right such as Send", schema, func(text string) (all model.Rights, _ error) {
		if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, text) }); i >= 0 {
			return rights[i], nil
		}
		if text == "" || strings.Trim(text, letters) != "" {
			return 0, fmt.Errorf("there is no right %s; %s", yf.Quote(text), suggest.Fix(text, names))
		}
		for _, letter := range text {
			all |= rights[firstLettered+strings.IndexRune(letters, letter)]
		}
		return all, nil
	})
	return yf.Convert(yf.OneOrMore(one), union)
}

func union[T ~uint8](sets []T) (all T, _ error) {
	for _, set := range sets {
		all |= set
	}
	return all, nil
}

func grantType() yf.Type[grantSpec] {
	type s = grantSpec
	var roles []string
	for _, role := range model.Roles() {
		roles = append(roles, role.Name)
	}
	return yf.Table[s]{What: "a grant", Fields: []yf.Field[s]{
		yf.Key("sas", "The rights of a shared access signature.", rightsType(), func(s *s) *model.Rights { return &s.Rights }),
		yf.Key("role", "One of Azure's built-in roles.", yf.Enum[int](roles...), func(s *s) *int { return &s.role }),
		yf.Key("scope", "The queue, topic or subscription covered. Without this, the namespace or account.",
			textType, func(s *s) *string { return &s.Scope }),
		yf.Key("from", "When it takes effect.", timeType, func(s *s) *time.Duration { return &s.Valid.From }).Default("0"),
		yf.Key("expiresAt", "When it stops being good.",
			orNever(timeType), func(s *s) *time.Duration { return &s.Valid.To }).Default("never"),
	}}.Type()
}

func (r *resolver) client(spec *clientSpec) model.Client {
	client := model.Client{
		Language:     spec.language,
		Retry:        spec.retry.over(spec.language.DefaultRetry(model.ServiceBus)),
		StorageRetry: spec.retry.over(spec.language.DefaultRetry(model.Storage)),
	}
	if spec.grants != nil {
		client.Access = make([]model.Grant, len(spec.grants))
		for i := range spec.grants {
			client.Access[i] = r.grant(&spec.grants[i])
		}
	}
	return client
}

func (r *resolver) grant(spec *grantSpec) model.Grant {
	grant := spec.Grant
	switch {
	case spec.Has("sas") == spec.Has("role") && !spec.Malformed:
		r.Errorf(spec.KeyAt("role"), "a grant is a signature or a role; "+
			"write {sas: [Send]} or {role: Azure Service Bus Data Sender}")
	case spec.IsValid("role"):
		role := model.Roles()[spec.role]
		grant.Role, grant.Rights = role.Name, role.Rights
	case grant.Rights&serviceBusRights != 0 && grant.Rights&storageRights != 0:
		r.Errorf(spec.ValueAt("sas"), "a signature is for one service; "+
			"use Send, Listen and Manage (SB-SAS-2), or Read, Add, Update and Process (SQ-AUTH-3)")
	}
	if grant.Valid.From > 0 && grant.Valid.From >= grant.Valid.To {
		r.Errorf(spec.ValueAt("expiresAt"), "this grant expires before it takes effect; put expiresAt after from")
	}
	if grant.Scope == "" {
		return grant
	}
	at := spec.ValueAt("scope")
	fits := func(e *entity) bool { return e.Kind.TakesSends() || e.Kind == model.SubscriptionEntity }
	switch scope := r.entities.lookUp(at, grant.Scope, "queue, topic or subscription", fits); {
	case scope == nil || scope.serviceUnknown:
	case !fits(scope):
		r.Errorf(at, "%s is %s, which is no scope (SB-RBAC-2); name a queue, topic or subscription", scope.Name, scope.describe())
	case scope.Service == model.Storage && grant.Rights&serviceBusRights != 0:
		r.Errorf(spec.KeyAt("sas", "role"), "this is for Service Bus, and %s is a Storage queue; "+
			"use Read, Add, Update and Process (SQ-AUTH-3), or a Storage Queue Data role", scope.Name)
	case scope.Service == model.ServiceBus && grant.Rights&storageRights != 0:
		r.Errorf(spec.KeyAt("sas", "role"), "this is for Storage, and %s is on Service Bus; "+
			"use Send, Listen and Manage (SB-SAS-2), or an Azure Service Bus Data role", scope.Name)
	default:
		grant.Scope = scope.Name
	}
	return grant
}
