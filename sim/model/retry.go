package model

import (
	"time"

	"example.com/queuelab/sim/engine"
)

// BusySleep is how long ServiceBusy marks a .NET sender or receiver, and how long a call then waits (SB-RETRY-3).
const BusySleep = 10 * time.Second

// Retry holds a client's retry options (SB-RETRY-1).
type Retry struct {
	Fixed      bool // mode: fixed
	MaxRetries int
	Delay      time.Duration
	MaxDelay   time.Duration
	TryTimeout time.Duration // also how long a receive waits, and how long a lost reply goes unnoticed
}

// RetryWait is how long the client waits before retry k, from 1, of a call to a service.
func (c *Client) RetryWait(s Service, k int, bits engine.Bits) time.Duration {
	r := c.RetryOn(s)
	if s == Storage {
		return r.storageWait(c.Language, k, bits)
	}
	return r.serviceBusWait(c.Language, k, bits)
}

func (r *Retry) serviceBusWait(l Language, k int, bits engine.Bits) time.Duration {
	if r.Fixed && l != DotNet && l != Java {
		return r.Delay
	}
	if r.Fixed {
		k = 0
	}
	var wait time.Duration
	switch l {
	case DotNet: // SB-RETRY-2
		wait = engine.Add(doubled(r.Delay, k), time.Duration(bits.Below(uint64(r.Delay/100*8))))
	case Java: // SB-LANG-3
		base := r.Delay + 4*time.Second
		wait = max(base, doubled(percentOf(base, 92, 108, bits), max(k-1, 0)))
	case JavaScript: // SB-LANG-5
		wait = sumOfDoublings(percentOf(r.Delay, 80, 120, bits), k)
	case Python: // SB-LANG-8
		wait = doubled(r.Delay, k)
	case Go: // SB-LANG-10
		wait = sumOfDoublings(percentOf(r.Delay, 80, 130, bits), k)
	}
	return min(r.MaxDelay, wait)
}

func (r *Retry) storageWait(l Language, k int, bits engine.Bits) time.Duration {
	var wait time.Duration
	switch {
	case r.Fixed && l == DotNet: // SQ-RETRY-2
		return min(r.Delay, percentOf(r.Delay, 80, 120, bits))
	case r.Fixed:
		return r.Delay
	case l == DotNet:
		wait = doubled(percentOf(r.Delay, 80, 120, bits), k-1)
	case l == Java: // SQ-LANG-1
		wait = sumOfDoublings(r.Delay, k)
	case l == JavaScript: // SQ-LANG-2
		wait = sumOfDoublings(r.Delay, k-1)
	case l == Python: // SQ-LANG-3
		const jitter = 3 * time.Second
		wait = time.Second
		for range k {
			wait = min(3*wait, MaxDuration)
		}
		wait = bits.Uniform(r.Delay+wait-jitter, r.Delay+wait+jitter)
	case l == Go: // SQ-LANG-4
		wait = sumOfDoublings(percentOf(r.Delay, 80, 130, bits), k)
	}
	return min(r.MaxDelay, wait)
}

// percentOf draws a time from low percent of d, up to but not including high percent.
func percentOf(d, low, high time.Duration, bits engine.Bits) time.Duration {
	return bits.Uniform(d/10*low/10, d/10*high/10-1)
}

func doubled(d time.Duration, times int) time.Duration {
	if d > Never>>times {
		return Never
	}
	return d << times
}

// sumOfDoublings is d × (2^times - 1).
func sumOfDoublings(d time.Duration, times int) time.Duration { return doubled(d, times) - d }
