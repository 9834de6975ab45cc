// Package keepalive defines an Analyzer that reports
// a raw handle that is used after the last use of the object whose finalizer frees it.
//
// Its checks are in internal/goengine/checks:
//   - keepalive.go: a use of a raw handle after the last use of its owner
//   - hook.go: a promoted method that does not keep its wrapper alive
//   - child.go: a result that uses Go memory or a raw handle through C
//   - cgohandle.go: the address of a local cgo.Handle that C keeps
//   - descriptor.go: a descriptor that outlives its os.File
package keepalive

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the keepalive pass, with the built-in models.
var Analyzer = gopass.Default(rules.KeepAlive)
