package keepalive

import "runtime"

// A WebAssembly guest is given its addresses as plain numbers.

type guestPtr uint32

type guest interface {
	Call(name string, argument uint64)
}

type Matcher struct {
	guest   guest
	program guestPtr
}

func NewMatcher(g guest, program guestPtr) *Matcher {
	m := &Matcher{g, program}
	runtime.SetFinalizer(m, func(m *Matcher) { m.guest.Call("delete", uint64(m.program)) })
	return m
}

func (m *Matcher) RunBad() {
	m.guest.Call("run", uint64(m.program)) // want "works on the raw handle of `m` after its last use"
}

func (m *Matcher) RunOK() {
	m.guest.Call("run", uint64(m.program))
	runtime.KeepAlive(m)
}
