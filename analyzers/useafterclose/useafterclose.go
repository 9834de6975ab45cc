// Package useafterclose defines an Analyzer that reports
// a handle that is used after it was closed, released or freed.
package useafterclose

import (
	"github.com/teardownlint/teardown/internal/gohost/gopass"
	"github.com/teardownlint/teardown/internal/rules"
)

// Analyzer is the useafterclose pass, with the built-in models.
var Analyzer = gopass.Default(rules.UseAfterClose)
