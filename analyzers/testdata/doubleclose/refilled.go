package doubleclose

import "syscall"

// An element that stands for something new after its close.

func secondPipeOK() {
	var ends [2]int
	syscall.Pipe(ends[:])
	syscall.Close(ends[1])
	syscall.Pipe(ends[:])
	syscall.Close(ends[1])
}

func samePipeBad() {
	var ends [2]int
	syscall.Pipe(ends[:])
	syscall.Close(ends[1])
	syscall.Close(ends[1]) // want "closed twice"
}

func copiedOverOK(all, fresh []chan int) {
	close(all[0])
	copy(all, fresh)
	close(all[0])
}

func copiedFromBad(all, spare []chan int) {
	close(all[0])
	copy(spare, all)
	close(all[0]) // want "closed twice"
}
