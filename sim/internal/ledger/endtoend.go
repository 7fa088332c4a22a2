package ledger

import (
	"time"

	"example.com/queuelab/sim/internal/container"
	"example.com/queuelab/sim/internal/history"
	"example.com/queuelab/sim/internal/message"
	"example.com/queuelab/sim/model"
)

// The end-to-end time of a producer's message ends with the last successful run of it, or of any message that handlers sent
// because of it. Most messages have one success and lead to nothing, so that time is their latency, and they cost nothing
// here. Each of the others gets a family. The variant's latencies, less those that families replace, are the rest.

// family is a producer's message with all that descend from it.
type family struct {
	offeredAt time.Duration
	lasted    time.Duration // until its last success; negative: it has had none but rootSuccess
	// rootSuccess is the first success of the producer's message, as long as that stands for the family.
	rootSuccess bucketID
	members     int32 // the messages whose ids have not been offered again
}

type families struct {
	all      container.Slab[family]
	of       container.Table[uint32] // by message, for those that are in one
	ended    histogram
	replaced []int64 // latencies that are no end-to-end time, by bucket
}

func (fs *families) replace(latency bucketID) {
	if latency == 0 {
		return
	}
	if fs.replaced == nil {
		fs.replaced = make([]int64, bucketIDs)
	}
	fs.replaced[latency]++
}

// familyOf makes one for a message that is in none. That is always a producer's.
func (fs *families) familyOf(id message.ID, m *offer) uint32 {
	if !m.inFamily {
		n, f := fs.all.New()
		*f = family{offeredAt: m.at, lasted: -1, rootSuccess: m.success, members: 1}
		*fs.of.Ensure(uint32(id)), m.inFamily = n, true
	}
	return *fs.of.At(uint32(id))
}

// join takes the offer of a message that a handler sends.
func (l *Ledger) join(r *history.Record, m *offer) {
	if r.Parent > l.highest || r.Parent == r.Message {
		l.reject(r, "its parent was never offered")
		return
	}
	fs := &l.families
	n := fs.familyOf(r.Parent, l.messages.At(uint32(r.Parent)))
	fs.all.At(n).members++
	*fs.of.Ensure(uint32(r.Message)), m.inFamily = n, true
}

// leave follows the reuse of a message's id. A family ends with its last member.
func (fs *families) leave(id message.ID, m *offer) {
	n := *fs.of.At(uint32(id))
	f := fs.all.At(n)
	f.members--
	m.inFamily = false
	if f.members > 0 {
		return
	}
	if f.lasted >= 0 {
		fs.ended.add(f.lasted)
	}
	fs.all.Free(n)
}

// extend takes a success that is not simply a message's only one. Latency is 0 if it counted in none.
func (fs *families) extend(r *history.Record, m *offer, latency bucketID) {
	f := fs.all.At(fs.familyOf(r.Message, m))
	fs.replace(latency)
	fs.replace(f.rootSuccess)
	f.lasted, f.rootSuccess = r.At-f.offeredAt, 0
}

// setEndToEnd works out the figures from the variant's latencies, and leaves the ledger as it was.
func (l *Ledger) setEndToEnd(latency *histogram, end time.Duration, into *model.Metrics) {
	fs, done := &l.families, new(histogram)
	done.merge(latency)
	done.merge(&fs.ended)
	for id, count := range fs.replaced {
		done.remove(bucketID(id), count)
	}
	waits := map[uint32]bool{}
	l.eachWaitingInVariant(end, func(id message.ID, m *offer, _ bool) {
		if m.inFamily {
			waits[*fs.of.At(uint32(id))] = true
		} else {
			done.remove(m.success, 1)
		}
	})
	for n := uint32(1); n <= fs.all.Last(); n++ {
		switch f := fs.all.At(n); {
		case waits[n]:
			done.remove(f.rootSuccess, 1)
		case f.members > 0 && f.lasted >= 0:
			done.add(f.lasted)
		}
	}
	w := waitingAfter(done)
	l.eachWaitingInVariant(end, func(_ message.ID, m *offer, begun bool) {
		if !m.inFamily {
			w.add(end-m.at, begun || m.success != 0)
		}
	})
	for n := uint32(1); n <= fs.all.Last(); n++ {
		if waits[n] {
			w.add(end-fs.all.At(n).offeredAt, true)
		}
	}
	times := timesOf(done, &w)
	into.Set(model.EndToEndP50, times.percentile(50))
	into.Set(model.EndToEndP99, times.percentile(99))
	into.Set(model.EndToEndMax, times.longest())
}
