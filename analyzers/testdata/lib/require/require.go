// Package require stands for the assertion libraries that end a test through an interface.
package require

type T interface{ Stop() }

func NoError(t T, err error) {
	if err != nil {
		t.Stop()
	}
}

func Note(t T, err error) {}
