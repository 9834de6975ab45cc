package cache

import "sync"

// mostRemembered is enough for the shelves of a few projects or configs.
const mostRemembered = 12

// memory holds the volumes that each shelf had when it was last loaded. Its map is nil unless Remember was called.
var memory struct {
	sync.Mutex
	byCatalog map[string][]*volume
}

// Remember makes this process keep what LoadShelf decodes. A hook may analyze the base too, and a server reads the same records after every edit.
func Remember() {
	memory.Lock()
	defer memory.Unlock()
	if memory.byCatalog == nil {
		memory.byCatalog = map[string][]*volume{}
	}
}

func recall(catalog string) []*volume {
	memory.Lock()
	defer memory.Unlock()
	return memory.byCatalog[catalog]
}

// remember leaves the closing of the volumes to the garbage collector, since any number of runs may read them.
func remember(catalog string, volumes []*volume) (remembered bool) {
	memory.Lock()
	defer memory.Unlock()
	if memory.byCatalog == nil {
		return false
	}
	if len(memory.byCatalog) >= mostRemembered {
		clear(memory.byCatalog)
	}
	memory.byCatalog[catalog] = volumes
	return true
}
