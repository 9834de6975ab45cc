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
