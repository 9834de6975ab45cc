package doubt

import "github.com/teardownlint/teardown/internal/rules"

// What looks like a leak, or a lock left held, may be none.
var (
	GoLeakHarmless = declare(rules.Go, Drop, "go-leak-harmless", "The function is main or helps a test, so the process ends soon.")
	GoLeakLent     = declare(rules.Go, Drop, "go-leak-lent", "It was given to code that may keep it, and no other path shows that it is still this function's to release.")
	GoLeakUnowned  = declare(rules.Go, Drop, "go-leak-unowned", "Neither a model, a body nor the function's other paths show that the result is the caller's to release.")
	GoLeakSettled  = declare(rules.Go, Drop, "go-leak-settled", "Another path to the same return releases it or hands it on, under a test that may always hold.")
	GoLeakSwept    = declare(rules.Go, Drop, "go-leak-swept", "It is in a slice or a map, and the function releases things that it takes from somewhere.")
	GoLeakCounted  = declare(rules.Go, Drop, "go-leak-counted", "The return is under a test of a loop's counter, which may say that no turn has acquired anything.")
	GoLeakService  = declare(rules.Go, Drop, "go-leak-service", "No path stops this server, so it may be meant to last as long as the process.")
	GoLeakParent   = declare(rules.Go, Drop, "go-leak-parent", "What it was made from is released on this path, or is a transaction that has failed, and may take it along.")
	GoLeakPromised = declare(rules.Go, Drop, "go-leak-promised", "The interface's method that has failed was given it, and its comment says that it closes or cancels on an error.")
	GoLeakDefault  = declare(rules.Go, Lower, "go-leak-default", "The return is in the default arm of a switch that has a case for every constant of its type.")
	GoLeakFormal   = declare(rules.Go, Lower, "go-leak-formal", "The return follows an error or a test that is there for form's sake, as on a socket that was just made.")
	GoLeakChecked  = declare(rules.Go, Lower, "go-leak-checked", "The return follows a call that fails only on bad arguments, and these may be fixed or have been checked before.")
	GoLeakIdle     = declare(rules.Go, Lower, "go-leak-idle", "No model, body or other path shows that it holds anything yet, and it is no stream, cursor or transaction.")
	GoLeakMessage  = declare(rules.Go, Lower, "go-leak-message", "Nothing shows that this writer was opened, so its Close may finish a message, which a path that fails has to leave undone.")
	GoLeakMemory   = declare(rules.Go, Lower, "go-leak-memory", "Another path releases it, but nothing shows that it holds more than memory, which the collector takes.")
	GoLockDefault  = declare(rules.Go, Lower, "go-lock-default", "The lock stays held only in the default arm of a switch that has a case for every constant of its type.")
	GoLockPaired   = declare(rules.Go, Drop, "go-lock-paired", "The lock and its unlocks are under separate tests, which may always agree.")
	GoLockPassed   = declare(rules.Go, Drop, "go-lock-passed", "A closure, a goroutine or a call that is not followed may unlock it.")
	GoLockReturned = declare(rules.Go, Drop, "go-lock-returned", "The function may be meant to return with the lock held.")
)
