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

// schedule hands out each function once its Callees are done. It keeps close to their order, so that few files are open at a time.
type schedule struct {
	mutex    sync.Mutex
	progress sync.Cond
	ahead    []*link.Function // that have not had a turn
	woken    []*link.Function
	waiting  map[*link.Function][]*link.Function // by the callee that they wait for
	done     []bool
}

// progressEvery keeps the calls of Options.Progress few.
const progressEvery = 256

// calleesFirst calls work for each function but those that are done already, which settle tells in order.
func calleesFirst(ctx context.Context, functions []*link.Function, options Options, settle func(*link.Function) bool, work func(worker int, function *link.Function)) error {
	s := &schedule{waiting: map[*link.Function][]*link.Function{}, done: make([]bool, len(functions))}
	s.progress.L = &s.mutex
	for i, function := range functions {
		if s.done[i] = s.awaited(function) == nil && settle(function); !s.done[i] {
			s.ahead = append(s.ahead, function)
		}
	}
	count := len(s.ahead)
	return inParallel(ctx, options.Jobs, count, func(worker, started int) {
		function := s.take()
		work(worker, function)
		s.finish(function)
		if options.Progress != nil && started%progressEvery == 0 {
			options.Progress("summarize", started, count)
		}
	})
}

// awaited returns a callee that is not done, or nil.
func (s *schedule) awaited(function *link.Function) *link.Function {
	for i := len(function.Callees) - 1; i >= 0; i-- {
		if !s.done[function.Callees[i].Order] {
			return function.Callees[i]
		}
	}
	return nil
}

// take must be called no more often than there are functions.
func (s *schedule) take() *link.Function {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for {
		queue := &s.woken
		if len(s.woken) == 0 {
			queue = &s.ahead
		}
		if len(*queue) == 0 {
			s.progress.Wait()
			continue
		}
		function := (*queue)[0]
		*queue = (*queue)[1:]
		callee := s.awaited(function)
		if callee == nil {
			return function
		}
		s.waiting[callee] = append(s.waiting[callee], function)
	}
}

func (s *schedule) finish(function *link.Function) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.done[function.Order] = true
	if callers := s.waiting[function]; callers != nil {
		s.woken = append(s.woken, callers...)
		delete(s.waiting, function)
		s.progress.Broadcast()
	}
}

// readers counts, by Order, the functions that are still to work with each result: its own, and those that call that.
type readers []atomic.Int32

func newReaders(functions []*link.Function) readers {
	counts := make(readers, len(functions))
	for _, function := range functions {
		counts[function.Order].Add(1)
		for _, callee := range function.Callees {
			counts[callee.Order].Add(1)
		}
	}
	return counts
}

// finish calls unread with each function whose last reader this one was.
func (r readers) finish(function *link.Function, unread func(*link.Function)) {
	for _, list := range [...][]*link.Function{{function}, function.Callees} {
		for _, read := range list {
			if r[read.Order].Add(-1) == 0 {
				unread(read)
			}
		}
	}
}
