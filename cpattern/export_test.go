package cpattern

import "github.com/teardownlint/teardown/cpattern/internal/budget"

// WithLimits returns the options with other bounds on the analysis.
func (o Options) WithLimits(limits budget.Limits) Options {
	o.limits = limits
	return o
}
