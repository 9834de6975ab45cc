package heap

import (
	"runtime"
	"runtime/metrics"
	"testing"
)

func percentNow() uint64 {
	sample := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func TestThePaceFollowsTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	Pace()
	if got := percentNow(); got < 1000 {
		t.Errorf("a small heap may grow by %d%%", got)
	}
	large := make([]byte, 4*leastRoom)
	for range 10_000 {
		if runtime.GC(); percentNow() == leastPercent {
			break
		}
	}
	if got := percentNow(); got != leastPercent {
		t.Errorf("a large heap may grow by %d%%", got)
	}
	runtime.KeepAlive(large)
}
