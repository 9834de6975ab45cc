package main

import (
	"testing"
	"time"
)

func TestEstimateWaitsUntilThePaceIsKnown(t *testing.T) {
	for _, test := range []struct {
		done, total int
		spent       time.Duration
		want        string
	}{
		{500, 1000, time.Second, ""},
		{1, 1000, time.Minute, ""},
		{0, 0, time.Minute, ""},
		{1000, 1000, time.Minute, ""},
		{250, 1000, 10 * time.Second, ", about 30 s more"},
		{100, 1000, time.Minute, ", about 9 min more"},
	} {
		if got := estimate(test.done, test.total, test.spent); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
