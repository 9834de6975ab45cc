//go:build amd64 || darwin

package doubleclose

import "syscall"

func duplicatedOntoOK(from, to int) {
	syscall.Close(to)
	syscall.Dup2(from, to)
	syscall.Close(to)
}

func duplicatedFromBad(from, to int) {
	syscall.Close(from)
	syscall.Dup2(3, to)
	syscall.Close(from) // want "closed twice"
}
