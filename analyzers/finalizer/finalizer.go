// Package finalizer defines an Analyzer that reports
// finalizers and cleanups that run in the wrong order, on the wrong object, twice or never.
//
// Its checks are in internal/goengine/checks:
//   - registration.go: a call of SetFinalizer or AddCleanup that aborts or misses
//   - rehook.go: a finalizer that two exported functions each set on their caller's object
//   - hook.go: a hook that is on the wrong object, or can never run
//   - armed.go: a release that the hook will repeat
//   - child.go: a C object that can outlive its parent
//   - orphan.go: a finalizer that uses a parent which may have been closed
//   - descriptor.go: a dropped os.File whose descriptor lives on
package finalizer

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the finalizer pass, with the built-in models.
var Analyzer = gopass.Default(rules.Finalizer)
