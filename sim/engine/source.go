package engine

// RandSource draws from a stream in order, for choices that belong to no message.
type RandSource struct {
	Stream Stream
	drawn  uint64
}

// Next returns the next draw.
func (s *RandSource) Next() Bits {
	s.drawn++
	return s.Stream.Draw(s.drawn, 0)
}

// Skip passes over n draws.
func (s *RandSource) Skip(n uint64) { s.drawn += n }

// Uint64 returns the next draw as a number.
func (s *RandSource) Uint64() uint64 { return uint64(s.Next()) }

// StreamFor returns the stream of one named thing, such as a producer, for one purpose.
func StreamFor(seed uint64, purpose, name string) Stream { return NewStream(seed, purpose+"\x00"+name) }
