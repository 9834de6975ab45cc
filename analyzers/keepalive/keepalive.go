// Package keepalive defines an Analyzer that reports
// a raw handle that is used after the last use of the object whose finalizer frees it.
package keepalive

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the keepalive pass, with the built-in models.
var Analyzer = gopass.Default(rules.KeepAlive)
