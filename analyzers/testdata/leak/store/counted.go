package store

import "net"

type countedConn struct {
	net.Conn
	count int
}

func Counted(conn net.Conn) net.Conn { return &countedConn{Conn: conn} }
