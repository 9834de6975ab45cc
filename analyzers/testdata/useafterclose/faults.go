package useafterclose

import "os"

// A callee's own finding does not change what its callers learn of it.

func finishBad(c chan int) {
	close(c)
	c <- 1 // want "after it was closed"
	c <- 2
}

func afterFinishBad(c chan int) {
	finishBad(c)
	c <- 3 // want "after it was closed"
}

func finishOK(c chan int) { finishBad(c) }

type disposable interface {
	Dispose()
	Send(string) error
}

func disposedBad(d disposable) error {
	d.Dispose()
	return d.Send("late") // want "after it was closed"
}

func disposedOK(d disposable) error {
	defer d.Dispose()
	return d.Send("in time")
}

// A second release is a fault of its own.
func twoRoundsBad(f *os.File) {
	f.Close()
	f.Sync() // want "after it was closed"
	f.Close()
	f.Sync() // want "after it was closed"
}
