package useafterclose

import "net"

// An element at an index that varies holds what was last stored there.

func redial() net.Conn { return new(net.TCPConn) }

func StaleSlotBad(lines []net.Conn, at int, frame []byte) {
	for {
		if _, err := lines[at].Write(frame); err == nil { // want "after it was closed"
			return
		}
		lines[at].Close()
	}
}

func RefilledSlotOK(lines []net.Conn, at int, frame []byte) {
	for {
		if _, err := lines[at].Write(frame); err == nil {
			return
		}
		lines[at].Close()
		lines[at] = redial()
	}
}
