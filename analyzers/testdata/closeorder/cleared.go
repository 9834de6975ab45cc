package closeorder

import (
	"net"
)

// A Close that clears a field too soon.

type hastyBad struct{ conn net.Conn }

func (h *hastyBad) Close() error {
	h.conn = nil
	return h.conn.Close() // want "goes through `conn` after it has set it to nil"
}

type hastyOK struct{ conn net.Conn }

func (h *hastyOK) Close() error {
	conn := h.conn
	h.conn = nil
	return conn.Close()
}
