// Package closeorder defines an Analyzer that reports
// a file, buffer or connection that is closed or read before the writer over it.
package closeorder

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the closeorder pass, with the built-in models.
var Analyzer = gopass.Default(rules.CloseOrder)
