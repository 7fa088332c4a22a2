package model

import "time"

// Language names one of Azure's client libraries (key sdk).
type Language uint8

// The languages.
const (
	DotNet Language = iota
	Java
	JavaScript
	Python
	Go
)

// String is the language's name in a scenario file.
func (l Language) String() string {
	return [...]string{"dotnet", "java", "javascript", "python", "go"}[l]
}

// Title is the language's name as Azure writes it.
func (l Language) Title() string { return [...]string{".NET", "Java", "JavaScript", "Python", "Go"}[l] }

// ReceiverDefaults is how a language's Service Bus client receives unless it is told otherwise.
type ReceiverDefaults struct {
	MaxAutoLockRenewalDuration time.Duration
	AutoCompleteMessages       bool
	MaxConcurrentSessions      int
	HasPrefetch                bool
	Rule                       string
}

// ReceiverDefaults gives those of the language. All take one message at a time, and prefetch none.
func (l Language) ReceiverDefaults() ReceiverDefaults {
	return [...]ReceiverDefaults{
		DotNet:     {DefaultMaxAutoLockRenewalDuration, true, DefaultMaxConcurrentSessions, true, "SB-PROC-1"},
		Java:       {5 * time.Minute, true, 1, true, "SB-LANG-1"},
		JavaScript: {5 * time.Minute, true, 1, false, "SB-LANG-4"},
		Python:     {0, false, 1, true, "SB-LANG-6"},
		Go:         {0, false, 1, false, "SB-LANG-9"},
	}[l]
}

// DefaultRetry gives the retry options that the language's client for a service starts with. Where a library sets no
// time limit on a try, it has .NET's, which is an assumption.
func (l Language) DefaultRetry(s Service) Retry {
	const second, minute = time.Second, time.Minute
	r := Retry{MaxRetries: 3, Delay: 800 * time.Millisecond, MaxDelay: minute, TryTimeout: minute} // SB-RETRY-1, SB-LANG-3
	if s == Storage {
		r.TryTimeout = 100 * second
	}
	switch {
	case s == Storage && l == DotNet: // SQ-RETRY-1
		r.MaxRetries = 5
	case s == Storage && (l == Java || l == JavaScript): // SQ-LANG-1, SQ-LANG-2
		r.Delay, r.MaxDelay = 4*second, 2*minute
	case s == Storage && l == Python: // SQ-LANG-3
		r.Delay, r.MaxDelay, r.TryTimeout = 15*second, MaxDuration, minute
	case s == Storage: // SQ-LANG-4
	case l == JavaScript: // SB-LANG-5
		r.Fixed, r.Delay, r.MaxDelay = true, 30*second, 90*second
	case l == Python: // SB-LANG-8
		r.MaxDelay = 2 * minute
	case l == Go: // SB-LANG-10
		r.Delay, r.MaxDelay = 4*second, 2*minute
	}
	return r
}

// PrefetchPlaces is how many unsettled messages one prefetching receiver with so many handlers can have, and how many
// of those places must be free before it asks for more.
func (c *Consumer) PrefetchPlaces(handlers int) (places, group int) {
	switch c.Language {
	case Java: // SB-LANG-2
		return c.PrefetchCount + handlers, c.PrefetchCount
	case Python: // SB-LANG-7
		return c.PrefetchCount + 1, c.PrefetchCount + 1
	}
	return c.PrefetchCount, PrefetchGroup(c.PrefetchCount)
}

// Receivers is how many receivers one instance has on a Service Bus entity. Each has its own prefetch buffer.
func (c *Consumer) Receivers(sessions bool) int {
	if sessions || c.Language == Python { // SB-LANG-6
		return c.Concurrency
	}
	return 1
}
