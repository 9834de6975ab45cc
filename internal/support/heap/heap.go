// Package heap paces the garbage collector for a process that starts small and may grow very large.
package heap

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

const (
	// leastRoom spares a small heap its many collections, which would take a third of the time.
	leastRoom = 128 << 20
	// leastPercent lets a tree of thirty million lines fit in 8 GiB.
	leastPercent = 70
	// smallestHeap is what the runtime takes any smaller heap for.
	smallestHeap = 4 << 20
	// cgroupShare leaves the rest of the limit to the parser's memory and to child processes.
	cgroupShare = 0.85
)

// Pace holds for the rest of the process. GOGC and GOMEMLIMIT, if set, have the last word.
func Pace() {
	if os.Getenv("GOGC") == "" {
		adjust(struct{}{})
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		if limit, err := memlimit.FromCgroup(); err == nil && limit < 1<<62 {
			debug.SetMemoryLimit(int64(cgroupShare * float64(limit)))
		}
	}
}

// adjust runs again after each collection.
func adjust(struct{}) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(percentFor(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*byte), adjust, struct{}{})
}

func percentFor(live uint64) int {
	return max(leastPercent, int(100*leastRoom/max(live, smallestHeap)))
}
