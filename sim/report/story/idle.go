package story

import (
	"fmt"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// Words and cures for an entity that autoDeleteOnIdle has deleted (SB-TTL-7).

// idleOwnerOf returns the entity whose autoDeleteOnIdle deleted this one: itself, or one that it belongs to.
func idleOwnerOf(entity *topology.Entity) *topology.Entity {
	for entity.Owner != nil && entity.Owner.DeletedOnIdleAt == entity.DeletedOnIdleAt {
		entity = entity.Owner
	}
	return entity
}

// whenDeleted follows the name of an entity that is gone.
func whenDeleted(entity *topology.Entity) string {
	return fmt.Sprintf("was deleted at %s, after %s with no use (autoDeleteOnIdle)",
		topology.Span(entity.DeletedOnIdleAt), topology.Span(idleOwnerOf(entity).AutoDeleteOnIdle))
}

func lostOnIdle(f fateRecord) remark {
	owner, use := idleOwnerOf(f.entity), "A message that only waits does not count as use"
	if owner.Kind == model.SubscriptionEntity {
		use = "A message that arrives in a subscription does not count as use"
	}
	return remarkOf(expirationPage, fmt.Sprintf("Lost, and not dead-lettered. Nobody used %s for %s, so Service Bus deleted it. %s.",
		owner.Name, topology.Span(owner.AutoDeleteOnIdle), use))
}

// keepEntity also clears the setting of the entity's owners, each of which could take it along later.
func keepEntity(in *cureInput) model.Cure {
	var settings []setting
	for e := in.entity; e != nil; e = e.Owner {
		if e.AutoDeleteOnIdle != 0 {
			settings = append(settings, set(e.Path(), "autoDeleteOnIdle", "never"))
		}
	}
	return cure("Keep "+settingsOf(in.entity).Name+" when it is idle", settings...)
}
