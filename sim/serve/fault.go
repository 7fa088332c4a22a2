package serve

import (
	"errors"
	"fmt"

	"example.com/queuelab/sim/internal/world"
	"example.com/queuelab/sim/model"
)

// AddFault plans a fault, whose times count from now. One with no time has happened when it returns.
func (s *Server) AddFault(f model.Fault) (err error) {
	service := s.current().service
	service.Do(func() {
		switch killsCommand := f.Kind == model.Crash && f.Target == model.RealClients; {
		case !s.scenario.TargetsRealClients(f) && !hasTarget(&s.scenario, f):
			err = fmt.Errorf("%s is not simulated; the real clients are named %s", f.Target, model.RealClients)
		case killsCommand && !s.command.isSupervising():
			err = errors.New("there is no command to crash; start serve with -- COMMAND")
		case killsCommand && f.Silent && !canSuspend:
			err = errNoSuspend
		case f.Kind == model.DropLocks && service.Find(model.ServiceBus, f.Target) == 0:
			err = fmt.Errorf("there is no Service Bus queue or subscription %q", f.Target)
		case f.Kind == model.Outage && !isService(f.Target):
			err = errors.New("an outage of a dependency must be in the scenario's file")
		case world.StorageLag(&model.Scenario{Storage: s.scenario.Storage, Faults: []model.Fault{f}}) > world.StorageLag(&s.scenario):
			err = errors.New("an unplanned failover of Storage must be in the scenario's file, so that the account remembers its deletes")
		default:
			err = service.AddFault(f)
		}
	})
	return err
}
