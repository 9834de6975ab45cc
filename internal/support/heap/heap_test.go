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
	large := make([]byte, 2*leastRoom)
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

func TestAHeapThatOnlyGrowsIsCollectedLessOften(t *testing.T) {
	const mib = 1 << 20
	before := usage{live: 200 * mib, allocated: 1000 * mib}
	for _, test := range []struct {
		name string
		now  usage
		want int
	}{
		{"loading", usage{400 * mib, 1220 * mib}, 100 * loadingFactor},
		{"working", usage{300 * mib, 2000 * mib}, leastPercent},
		{"working when large", usage{1000 * mib, 9000 * mib}, 100 * roomyFactor},
		{"working near the total", usage{2560 * mib, 9000 * mib}, 100},
		{"loading when large", usage{4000 * mib, 4900 * mib}, leastPercent},
	} {
		if got := percentFor(before, test.now); got != test.want {
			t.Errorf("%s: the heap may grow by %d%%, want %d%%", test.name, got, test.want)
		}
	}
}
