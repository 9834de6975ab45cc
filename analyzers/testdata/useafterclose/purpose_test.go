package useafterclose

import (
	"os"
	"testing"
)

func TestOnPurposeOK(t *testing.T) {
	f, _ := os.Open("file")
	f.Close()
	if _, err := f.Stat(); err == nil {
		t.Fatal("no error")
	}
}
