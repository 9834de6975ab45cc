package resultcache

import (
	"sync"

	"github.com/teardownlint/teardown/cpattern/internal/summary"
)

// residents bounds the results that are decoded. The oldest goes first, but one that was used since its last turn gets another.
type residents struct {
	mutex        sync.Mutex
	queue        []resident
	weight, room int
}

type resident struct {
	function *Function
	weight   int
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

func (r *residents) admit(f *Function, result *summary.Result, weight int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	f.result.Store(result)
	r.queue, r.weight = append(r.queue, resident{f, weight}), r.weight+weight
	for turns := len(r.queue); r.weight > r.room && turns > 0; turns-- {
		oldest := r.queue[0]
		if r.queue = r.queue[1:]; oldest.function.isUsed.Swap(false) {
			r.queue = append(r.queue, oldest)
		} else {
			oldest.function.result.Store(nil)
			r.weight -= oldest.weight
		}
	}
}
