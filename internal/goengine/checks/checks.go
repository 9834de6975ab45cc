// Package checks says what is a bug. Each check is one file, which sees the walker's events through
// a Path that it only reads, words its candidates, and names the doubts that they raise.
// No check knows another: what they share is in wording.go, predicates.go, lifecycle.go and nils.go.
package checks

import "github.com/teardownlint/teardown/internal/goengine/event"

// All returns the checks, in the order in which they hear of an event.
func All() []event.Check {
	return []event.Check{
		usedAfterClose,
		closedTwice,
		failedInit,
		lostOutput,
		closedButHandedOn,
		outlivesLender,
		recycledTwice,
		badRegistration,
		hookedByEachCall,
		misplacedHook,
		unkeptParent,
		handleAddress,
		lentToGoroutine,
		closedBeforeWait,
		sharedDescriptor,
		armedHook,
		unkeptOwner,
		staleGuard,
		unrepeatableClose,
		racingGuard,
		workAfterClose,
		uncheckedMethod,
		closedByGoroutine,
		closedOnEachRun,
		closedUnderGoroutines,
		channelLeftBehind,
		sentOutsideLock,
		overtakenSend,
		closedWhileNotified,
		closedInParallel,
		keptArgument,
		closedBeforeMade,
		closedWhileNil,
		orphanedFinalizer,
		closedAgain,
		releasedAndLeft,
		nilFromClosed,
	}
}

// OfHoldings returns the checks that need a custodian.
func OfHoldings() []event.Check { return []event.Check{leaked, forgottenField, heldLock} }
