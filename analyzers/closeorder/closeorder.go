// Package closeorder defines an Analyzer that reports
// a file, buffer or connection that is closed or read before the writer over it.
//
// Its checks are in internal/goengine/checks:
//   - writer.go: a writer that holds data back when what is below it is closed or read
//   - used.go: a Close that needs what was closed before it
//   - wait.go: a release before the goroutines that use it are waited for
//   - absent.go: a Close that goes through a field which it has just cleared
//   - late.go: a Close of a store that has only told its goroutine to stop
package closeorder

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the closeorder pass, with the built-in models.
var Analyzer = gopass.Default(rules.CloseOrder)
