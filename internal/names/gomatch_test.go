package names

import (
	"strings"
	"testing"
)

func TestSplitGo(t *testing.T) {
	for name, want := range map[string]string{
		"":                 "",
		"ErrClosed":        "err closed",
		"ServeHTTPRequest": "serve http request",
		"sqlite3_free":     "sqlite free",
		"p0.isOpen*":       "p is open",
	} {
		if got := strings.Join(SplitGo(name), " "); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestIsGoClose(t *testing.T) {
	for name, want := range map[string]bool{"Close": true, "closeAll": true, "free_list": true, "Closed": false, "Freeze": false, "doClose": false} {
		if IsGoClose(name) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}
