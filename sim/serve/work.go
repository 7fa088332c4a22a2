package serve

// reports counts those of finished work. A program seldom looks at the reply, so the summary tells of any that were refused.
type reports struct {
	accepted, refused int
	firstRefusal      error
}

// ReportDone records that a real client has finished the work of a message that it has received, settled or not. The id is
// the one that its SDK shows. Entity may be "", unless the client has the id from several.
func (s *Server) ReportDone(entity, messageID string) (err error) {
	r := s.current()
	r.service.Do(func() {
		err = r.service.ReportDone(entity, messageID)
		r.reports.add(err)
	})
	return err
}

func (r *reports) add(refusal error) {
	if refusal == nil {
		r.accepted++
		return
	}
	if r.refused == 0 {
		r.firstRefusal = refusal
	}
	r.refused++
}

// recordExit notes that the command has ended by itself.
func (s *Server) recordExit() {
	service := s.current().service
	service.Do(service.RecordExit)
}
