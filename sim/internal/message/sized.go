package message

// SizedSource is a [Source] whose messages have a body's size, but no body.
type SizedSource interface {
	Source
	// BodySize is the size before any encoding. Base64 says that its sender encodes it for Storage.
	BodySize(*Entry) (size int64, base64 bool)
}

// Sized returns the source of a message that is alive, if it is such a source.
func (s *Store) Sized(m ID) (source SizedSource, _ bool) {
	if e := s.Find(m); e != nil {
		source, _ = s.sources[e.Source].(SizedSource)
	}
	return source, source != nil
}
