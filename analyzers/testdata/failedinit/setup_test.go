package failedinit

import (
	"compress/gzip"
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

func fromMemoryOK(t *testing.T, packed io.Reader) {
	r, err := gzip.NewReader(packed)
	if err != nil {
		t.Error(err)
	}
	defer r.Close()
}
