package useafterclose

import "io"

// A stream that can be reset, and has no CloseWrite, ends only its sending with Close.

type halfStream interface {
	io.ReadWriteCloser
	Reset() error
}

type wholeStream interface {
	halfStream
	CloseWrite() error
}

func readAnswerBad(stream wholeStream) ([]byte, error) {
	stream.Close()
	return io.ReadAll(stream) // want "after it was closed"
}

func readAnswerOK(stream halfStream) ([]byte, error) {
	stream.Close()
	return io.ReadAll(stream)
}
