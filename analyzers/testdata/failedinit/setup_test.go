package failedinit

import (
	"io"
	"net"
	"testing"
)

func dialBad(t *testing.T) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		t.Error(err)
	}
	defer c.Close() // want "is nil because the call that makes it has failed"
}

func dialOK(t *testing.T) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		t.Fatal(err)
	}
	defer c.Close()
}

// The read has panicked before the close is reached.
func readFirstOK(t *testing.T) {
	c, err := net.Dial("tcp", "")
	if err != nil {
		t.Error(err)
	}
	io.ReadAll(c)
	c.Close()
}
