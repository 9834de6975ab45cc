// Package timers names no handle and no channel, and its types still have a life cycle.
package timers

import (
	"container/list"
	"time"
)

type ExpiryBad struct{ due *list.List }

func (e *ExpiryBad) Arm()  { time.AfterFunc(time.Second, e.sweep) }
func (e *ExpiryBad) Stop() { e.due = nil }
func (e *ExpiryBad) sweep() {
	e.due.Init() // want "uses `due` after it was set to nil"
}

type ExpiryOK struct{ due *list.List }

func (e *ExpiryOK) Arm()  { time.AfterFunc(time.Second, e.sweep) }
func (e *ExpiryOK) Stop() { e.due = nil }
func (e *ExpiryOK) sweep() {
	if e.due != nil {
		e.due.Init()
	}
}
