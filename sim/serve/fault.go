package serve

import (
	"errors"
	"fmt"

	"example.com/queuelab/sim/internal/world"
	"example.com/queuelab/sim/model"
)

// CheckCrashes refuses a scenario that crashes the command, if that cannot be done.
func CheckCrashes(s *model.Scenario, hasCommand bool) error {
	for _, f := range s.Faults {
		if err := checkCrash(s, f, hasCommand); err != nil {
			return fmt.Errorf("%w, or leave the faults out with --set 'faults=[]'", err)
		}
	}
	return nil
}

func checkCrash(s *model.Scenario, f model.Fault, hasCommand bool) error {
	switch {
	case f.Kind != model.Crash || !s.TargetsRealClients(f):
		return nil
	case !hasCommand:
		return errors.New("there is no command to crash; start serve with -- COMMAND")
	case f.Silent && !canSuspend:
		return errors.New("a silent crash of the command does not work on this system; remove silent")
	}
	return nil
}

// AddFault plans a fault, whose times count from now. One with no time has happened when it returns.
func (s *Server) AddFault(f model.Fault) (err error) {
	service := s.current().service
	service.Do(func() {
		switch cannotCrash := checkCrash(&s.scenario, f, s.command.isSupervising()); {
		case !s.scenario.TargetsRealClients(f) && !targetsIn(&s.scenario).has(f):
			err = fmt.Errorf("%s is not simulated; the real clients are named %s", f.Target, model.RealClients)
		case cannotCrash != nil:
			err = cannotCrash
		case f.Kind == model.DropLocks && service.Find(model.ServiceBus, f.Target) == 0:
			err = fmt.Errorf("there is no Service Bus queue or subscription %q", f.Target)
		case world.StorageLag(&model.Scenario{Storage: s.scenario.Storage, Faults: []model.Fault{f}}) > world.StorageLag(&s.scenario):
			err = errors.New("an unplanned failover of Storage must be in the scenario's file, so that the account remembers its deletes")
		default:
			err = service.AddFault(f)
		}
	})
	return err
}
