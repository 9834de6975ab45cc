package finalizer

import (
	"io"
	"os"
	"runtime"
	"sync"
)

type keeper struct {
	file  *os.File
	mutex sync.Mutex
	ready *sync.Cond
}

func DroppedKeeperBad(file *os.File) io.Reader {
	k := &keeper{file: file}
	runtime.SetFinalizer(k, func(k *keeper) { k.file.Close() }) // want "`k` is dropped while `file` lives on"
	return k.file
}

func DroppedKeeperOK(file *os.File) any {
	k := &keeper{file: file}
	runtime.SetFinalizer(k, func(k *keeper) { k.file.Close() })
	return k
}

func CondBad() any {
	k := new(keeper)
	k.ready = sync.NewCond(&k.mutex)
	runtime.SetFinalizer(k, func(k *keeper) { k.file.Close() }) // want "can be reached from itself"
	return k
}

func CondOK() any {
	k := &keeper{ready: sync.NewCond(new(sync.Mutex))}
	runtime.SetFinalizer(k, func(k *keeper) { k.file.Close() })
	return k
}

var active = map[string]*keeper{}

func ActiveBad(name string) {
	k := new(keeper)
	active[name] = k
	runtime.SetFinalizer(k, func(*keeper) { delete(active, name) }) // want "a global table"
}

func whenCollected(object any) { runtime.SetFinalizer(object, func(any) { println("collected") }) }

func ActiveOK(name string) (deactivate func()) {
	k := new(keeper)
	active[name] = k
	whenCollected(k)
	return func() { delete(active, name) }
}
