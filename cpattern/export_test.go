package cpattern

import "github.com/teardownlint/teardown/cpattern/internal/budget"

// WithLimits returns the options with other bounds on the analysis.
func (o Options) WithLimits(limits budget.Limits) Options {
	o.limits = limits
	return o
}

// WithRoom returns the options with another bound on the results that stay in memory.
func (o Options) WithRoom(bytes int) Options {
	o.room = bytes
	return o
}
