// Package useafterclose defines an Analyzer that reports
// a handle that is used after it was closed, released or freed.
//
// Its checks are in internal/goengine/checks:
//   - used.go: a use of a closed handle, and a call that fails on what a Close stored
//   - escape.go: a handle that is closed, and yet returned or stored
//   - goroutine.go: a release while a goroutine still uses the handle
//   - descriptor.go: a descriptor that is returned after its file is closed
//   - staleguard.go: a Close that leaves set the field which other methods test
//   - late.go: what a Close takes from the goroutines and methods of its type
//   - unchecked.go: a method that lacks the test which its siblings make under the lock
//   - routes.go: a channel in a field that a goroutine closes under its senders
//   - senders.go: a local channel that is closed before all senders have been heard from
//   - subscriber.go: a send on a channel that was looked up under a lock, after the unlock
//   - overtaken.go: a close that nothing orders after a send in another goroutine, handler or callback
//   - drained.go: a receiver that takes the nil of a closed channel for a value
//   - notified.go: a close of a channel to which package signal still sends
//   - borrowed.go: a value that is used after its lender has ended
//   - kept.go: a Write that keeps the bytes which it was lent
package useafterclose

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the useafterclose pass, with the built-in models.
var Analyzer = gopass.Default(rules.UseAfterClose)
