package story

import (
	"time"

	"example.com/queuelab/sim/internal/topology"
	"example.com/queuelab/sim/model"
)

// problem is a cause of harm that an ending names, with where it arose.
type problem struct {
	kind     problemKind
	entity   *topology.Entity
	consumer *model.Consumer // nil if no simulated one had a part in it
	// limit is, for a wait, how long it may be, or 0 if nothing bounds it; for an outage, how long it lasts; and for
	// a late settlement, how long after the delivery it came.
	limit time.Duration
	stop  model.Cause // why the worker was told to stop
}

type problemKind uint8

const (
	noProblem problemKind = iota

	takenWithoutLock
	takenByProgram
	removedBeforeWork
	directCall
	notReplicated
	deletedOnIdle

	tooLarge
	headerTooLarge
	mixedPartitionKeys
	partitionKeyNotSession
	missingSessionID
	entityDisabled
	senderDenied
	throttled
	sendInOutage
	delayPastExpiry

	forwardsToDeadEnd
	fullOfUnread
	fullOfBacklog
	handlersBusy
	sessionSlotsFull
	prefetchIdlesHandlers
	pollsTooRare
	scaledToZero
	receiverDenied
	timeToLiveOver
	droppedOnExpiry

	expiredInPrefetch
	expiredInBatch
	renewalTooShort
	renewalFailed
	visibilityTooShort
	neverSettled
	settledLate
	functionTimedOut
	graceTooShort

	dependencyDown
	dependencyFull
	batchFailedAsOne
	noDequeueLimit
	crashNotCounted
	neverFetched
	notBase64

	sendRepeated
	copyKeptID
	retryReachesOthers
	sentAgain
	replyMisrouted
	noSessions
	spreadOverPartitions
	prefetchReorders
	callsShareSession

	problemCount
)

// A cureSizer sizes a cure for the run, or returns the zero Cure if it does not suit this host, service, tier or load.
type cureSizer interface {
	size(in *cureInput) model.Cure
}

// A cure's type says whose settings it rests on. Those of an external client are not known.
type (
	entityCure   func(*cureInput) model.Cure
	senderCure   func(*cureInput) model.Cure
	consumerCure func(*cureInput) model.Cure
)

func (f entityCure) size(in *cureInput) model.Cure { return f(in) }

func (f senderCure) size(in *cureInput) model.Cure {
	if in.send.external {
		return model.Cure{}
	}
	return f(in)
}

func (f consumerCure) size(in *cureInput) model.Cure {
	if in.consumer == nil {
		return model.Cure{}
	}
	return f(in)
}

// cures lists each problem's alternatives, the best first.
var cures = [problemCount][]cureSizer{
	takenWithoutLock:  {consumerCure(usePeekLock)},
	takenByProgram:    {entityCure(receiveInPeekLock)},
	removedBeforeWork: {entityCure(removeAfterWork)},
	directCall:        {entityCure(addQueue)},
	notReplicated:     {entityCure(replicateSynchronously)},
	deletedOnIdle:     {entityCure(keepEntity)},

	tooLarge:           {entityCure(raiseMessageSize), senderCure(useClaimCheck)},
	headerTooLarge:     {entityCure(moveProperties)},
	mixedPartitionKeys: {senderCure(sendSingly)},
	missingSessionID:   {senderCure(addSessionID)},
	entityDisabled:     {entityCure(enableEntity)},
	senderDenied:       {senderCure(grantSend)},
	throttled:          {entityCure(paceSends), entityCure(addCapacity)},
	sendInOutage:       {senderCure(retryLonger)},
	delayPastExpiry:    {senderCure(raiseTimeToLive)},

	partitionKeyNotSession: {senderCure(removePartitionKey)},
	spreadOverPartitions:   {senderCure(sharePartitionKey)},

	forwardsToDeadEnd:     {entityCure(removeRules)},
	fullOfUnread:          {entityCure(removeRules), entityCure(addReader)},
	fullOfBacklog:         {consumerCure(addHandlers), entityCure(raiseMaxSize)},
	handlersBusy:          {consumerCure(addHandlers)},
	sessionSlotsFull:      {consumerCure(freeSessionSlots)},
	prefetchIdlesHandlers: {consumerCure(stopPrefetch)},
	pollsTooRare:          {consumerCure(pollSooner)},
	scaledToZero:          {consumerCure(keepOneInstance)},
	receiverDenied:        {consumerCure(grantReceive)},
	timeToLiveOver:        {entityCure(raiseTimeToLive)},
	droppedOnExpiry:       {entityCure(deadLetterOnExpiry)},

	expiredInPrefetch:  {consumerCure(stopPrefetch), consumerCure(holdLonger)},
	expiredInBatch:     {consumerCure(stopBatching), consumerCure(shrinkBatch), consumerCure(holdLonger)},
	renewalTooShort:    {consumerCure(renewLonger), consumerCure(holdLonger)},
	renewalFailed:      {consumerCure(holdLonger), consumerCure(shortenRuns)},
	visibilityTooShort: {consumerCure(holdLonger), consumerCure(renewVisibility)},
	neverSettled:       {consumerCure(autoComplete)},
	settledLate:        {entityCure(lockPastLateCall)},
	functionTimedOut:   {consumerCure(raiseFunctionTimeout)},
	graceTooShort:      {consumerCure(lengthenGrace)},

	dependencyDown:   {consumerCure(delayAttempts)},
	dependencyFull:   {consumerCure(waitForDependency)},
	batchFailedAsOne: {consumerCure(settleSingly)},
	noDequeueLimit:   {consumerCure(limitDequeues)},
	crashNotCounted:  {entityCure(countAttempts)},
	neverFetched:     {entityCure(fetchDeferred)},
	notBase64:        {consumerCure(sendBase64)},

	sendRepeated:       {senderCure(detectDuplicates)},
	copyKeptID:         {senderCure(renameCopy)},
	retryReachesOthers: {entityCure(filterRetries)},
	sentAgain:          {consumerCure(useTransaction)},
	replyMisrouted:     {entityCure(separateReplies)},
	noSessions:         {entityCure(requireSessions)},
	prefetchReorders:   {consumerCure(stopPrefetch)},
	callsShareSession:  {consumerCure(oneCallPerSession)},
}

// curesFor must wait for the end of the run, since a cure is sized for all of its traffic.
func curesFor(m *messageLog, p problem) (alternatives []model.Cure) {
	for _, sizer := range cures[p.kind] {
		if c := sizer.size(&cureInput{p, m.run, m.send}); c.Text != "" && (!p.entity.Deleted || p.entity.DeletedOnIdleAt != 0) {
			alternatives = append(alternatives, c)
		}
	}
	return alternatives
}

// problemIn is a problem of an entity, and of its first simulated consumer if it has one.
func problemIn(kind problemKind, entity *topology.Entity) problem {
	p := problem{kind: kind, entity: entity}
	if len(entity.Readers) > 0 {
		p.consumer = entity.Readers[0]
	}
	return p
}
