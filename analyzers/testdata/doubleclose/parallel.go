package doubleclose

import (
	"net/http"
	"sync"
)

// Requests run beside one another.

type offSwitch struct{ polled, bare, guarded chan struct{} }

func (o *offSwitch) pollBad(http.ResponseWriter, *http.Request) {
	select {
	case <-o.polled:
	default:
		close(o.polled) // want "two goroutines can both find `polled` open"
	}
}

func (o *offSwitch) bareBad(http.ResponseWriter, *http.Request) {
	close(o.bare) // want "each request closes `bare`"
}

var offOnce sync.Once

func (o *offSwitch) onceOK(http.ResponseWriter, *http.Request) {
	offOnce.Do(func() { close(o.guarded) })
}

// A loop that has found its answer has to leave.

func firstAnswerBad(answers chan int, n int) (found int) {
	for range n {
		if found = <-answers; found != 0 {
			go func() {
				defer close(answers) // want "each goroutine that the loop starts may close `answers`|closed twice"
			}()
		}
	}
	return found
}

func firstAnswerOK(answers chan int, n int) (found int) {
	for range n {
		if found = <-answers; found != 0 {
			go func() {
				defer close(answers)
			}()
			break
		}
	}
	return found
}
