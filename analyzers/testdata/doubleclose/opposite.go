package doubleclose

import (
	"errors"
	"io"
)

// Two closes under tests that the walker does not relate.

func rangesApartOK(c chan int, n int) {
	if n > 10 {
		close(c)
	}
	if n < 5 {
		close(c)
	}
}

func rangesMeetBad(c chan int, n int) {
	if n >= 5 {
		close(c)
	}
	if n <= 5 {
		close(c) // want "closed twice"
	}
}

func sameBitOK(c chan int, mode int) {
	if mode&1 != 0 {
		close(c)
	}
	if mode&1 == 0 {
		close(c)
	}
}

func otherBitBad(c chan int, mode int) {
	if mode&1 != 0 {
		close(c)
	}
	if mode&2 == 0 {
		close(c) // want "closed twice"
	}
}

func twoTypesOK(c chan int, v any) {
	if _, ok := v.(int); ok {
		close(c)
	}
	if _, ok := v.(string); ok {
		close(c)
	}
}

func typeAndInterfaceBad(c chan int, v any) {
	if _, ok := v.(*io.PipeReader); ok {
		close(c)
	}
	if _, ok := v.(io.Reader); ok {
		close(c) // want "closed twice"
	}
}

func sameErrorOK(c chan int, err error) {
	if errors.Is(err, io.EOF) {
		close(c)
	}
	if !errors.Is(err, io.EOF) {
		close(c)
	}
}

func otherErrorBad(c chan int, err error) {
	if errors.Is(err, io.EOF) {
		close(c)
	}
	if !errors.Is(err, io.ErrShortWrite) {
		close(c) // want "closed twice"
	}
}

func changedBetweenBad(c chan int, n int) {
	if n > 0 {
		close(c)
	}
	if n--; n == 0 {
		close(c) // want "closed twice"
	}
}
