package store

import "net"

type countedConn struct {
	net.Conn
	count int
}

var Counted = func(conn net.Conn) net.Conn { return &countedConn{Conn: conn} }
