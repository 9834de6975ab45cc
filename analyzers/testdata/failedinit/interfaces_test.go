package failedinit

import (
	"testing"

	"fixtures/lib"
)

func resultBesideErrorOK(t *testing.T, finder lib.Finder) {
	found, err := finder.Find("key")
	if err != nil {
		t.Error(err)
	}
	found.Close()
}

func nilBesideErrorBad(t *testing.T, finder lib.Finder) {
	found, err := finder.Dial("key")
	if err != nil {
		t.Error(err)
	}
	found.Close() // want "is nil because"
}
