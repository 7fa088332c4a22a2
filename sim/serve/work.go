package serve

// refusedReports counts the reports of work that named no message. A program seldom looks at the reply, so the summary tells.
type refusedReports struct {
	count int
	first error
}

// ReportDone records that a real client has finished the work of a message that it has received, settled or not. The id is
// the one that its SDK shows. Entity may be "", unless the client has the id from several.
func (s *Server) ReportDone(entity, messageID string) (err error) {
	r := s.current()
	r.service.Do(func() {
		if err = r.service.ReportDone(entity, messageID); err != nil {
			r.refusedReports.add(err)
		}
	})
	return err
}

func (r *refusedReports) add(err error) {
	if r.count == 0 {
		r.first = err
	}
	r.count++
}

// recordExit notes that the command has ended by itself.
func (s *Server) recordExit() {
	service := s.current().service
	service.Do(service.RecordExit)
}
