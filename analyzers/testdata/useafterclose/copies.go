package useafterclose

import "net"

// A method that takes its receiver by value works on a copy.

type sharedTapBad struct{ conn net.Conn }

func (t *sharedTapBad) Listen() {
	go func() {
		for {
			if _, err := t.conn.Read(nil); err != nil { // want "uses `conn` after it was set to nil"
				return
			}
		}
	}()
}

func (t *sharedTapBad) Close() {
	t.conn.Close()
	t.conn = nil
}

type copiedTapOK struct{ conn net.Conn }

func (t copiedTapOK) Listen() {
	go func() {
		for {
			if _, err := t.conn.Read(nil); err != nil {
				return
			}
		}
	}()
}

func (t *copiedTapOK) Close() {
	t.conn.Close()
	t.conn = nil
}
