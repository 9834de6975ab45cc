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
	// A heap that has kept most of what was allocated gets room for loadingFactor times its size, up to mostLoadingRoom.
	loadingFactor, mostLoadingRoom = 3, 1536 << 20
	// A heap of more than largeHeap, whose collections take longest, may grow by roomyFactor as long as it stays within roomyTotal.
	largeHeap, roomyFactor, roomyTotal = 384 << 20, 2, 5 << 30
	// smallestHeap is what the runtime takes any smaller heap for.
	smallestHeap = 4 << 20
	// cgroupShare leaves the rest of the limit to the parser's memory and to child processes.
	cgroupShare = 0.85
)

// Pace holds for the rest of the process. GOGC and GOMEMLIMIT, if set, have the last word.
func Pace() {
	if os.Getenv("GOGC") == "" {
		adjust(usage{})
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		if limit, err := memlimit.FromCgroup(); err == nil && limit < 1<<62 {
			debug.SetMemoryLimit(int64(cgroupShare * float64(limit)))
		}
	}
}

// usage is the state of the heap after a collection, in bytes.
type usage struct{ live, allocated uint64 }

// adjust runs again after each collection.
func adjust(before usage) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	now := usage{samples[0].Value.Uint64(), samples[1].Value.Uint64()}
	debug.SetGCPercent(percentFor(before, now))
	runtime.AddCleanup(new(*byte), adjust, now)
}

func percentFor(before, now usage) int {
	room := uint64(leastRoom)
	// While the cache is being loaded there is little to collect.
	if now.live > before.live+(now.allocated-before.allocated)*2/3 {
		room = max(room, min(loadingFactor*now.live, mostLoadingRoom))
	}
	if now.live > largeHeap && now.live < roomyTotal {
		room = max(room, min(roomyFactor*now.live, roomyTotal-now.live))
	}
	return max(leastPercent, int(100*room/max(now.live, smallestHeap)))
}
