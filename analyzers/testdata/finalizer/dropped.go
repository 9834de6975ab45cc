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
