package resultcache

import (
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/summary"
)

// residents bounds the results that are decoded. The oldest goes first, but one that was used since its last turn gets another.
type residents struct {
	mutex        sync.Mutex
	queue        []resident
	weights      []int32 // by Order; 0 for a result that is not there, or has no other form
	weight, room int
}

type resident struct {
	function *Function
	order    int
}

// settle keeps a result for good, with no encoded form, while that takes no more than half the room.
func (r *residents) settle(f *Function, result *summary.Result) bool {
	const fixed, perItem = 512, 96
	weight := fixed + perItem*(len(result.Terms)+len(result.Places)) + 8*len(result.Writes)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if 2*(r.weight+weight) > r.room {
		return false
	}
	r.weight += weight
	f.result.Store(result)
	f.pending.Store(new([]byte))
	return true
}

func (r *residents) admit(f *Function, order int, result *summary.Result, weight int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f.result.Store(result)
	r.queue, r.weight, r.weights[order] = append(r.queue, resident{f, order}), r.weight+weight-int(r.weights[order]), int32(weight)
	for turns := len(r.queue); r.weight > r.room && turns > 0; turns-- {
		oldest := r.queue[0]
		if r.queue = r.queue[1:]; oldest.function.isUsed.Swap(false) {
			r.queue = append(r.queue, oldest)
		} else {
			r.evict(oldest.function, oldest.order)
		}
	}
}

// dismiss is for a result that no walk is waiting to read.
func (r *residents) dismiss(f *Function, order int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.evict(f, order)
}

func (r *residents) evict(f *Function, order int) {
	if weight := int(r.weights[order]); weight > 0 {
		f.result.Store(nil)
		r.weight, r.weights[order] = r.weight-weight, 0
	}
}
