package engine

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/teardownlint/teardown/cpattern/internal/link"
)

// inParallel calls work for each index below count, telling it which of the workers calls.
func inParallel(ctx context.Context, jobs, count int, work func(worker, index int)) error {
	var next atomic.Int64
	var group sync.WaitGroup
	for worker := range jobs {
		group.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(worker, i)
			}
		})
	}
	group.Wait()
	return ctx.Err()
}

// progressEvery keeps the calls of Options.Progress few.
const progressEvery = 256

// calleesFirst calls work for each function once it has returned for all the function's Callees.
func calleesFirst(ctx context.Context, functions []*link.Function, options Options, work func(worker int, function *link.Function)) error {
	waiting := make([]atomic.Int32, len(functions))
	callers := make([][]int32, len(functions))
	ready := make(chan *link.Function, len(functions))
	for i, function := range functions {
		waiting[i].Store(int32(len(function.Callees)))
		for _, callee := range function.Callees {
			callers[callee.Order] = append(callers[callee.Order], int32(i))
		}
		if len(function.Callees) == 0 {
			ready <- function
		}
	}
	return inParallel(ctx, options.Jobs, len(functions), func(worker, started int) {
		var function *link.Function
		select {
		case function = <-ready:
		case <-ctx.Done():
			return
		}
		work(worker, function)
		for _, caller := range callers[function.Order] {
			if waiting[caller].Add(-1) == 0 {
				ready <- functions[caller]
			}
		}
		if options.Progress != nil && started%progressEvery == 0 {
			options.Progress("summarize", started, len(functions))
		}
	})
}
