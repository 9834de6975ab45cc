package failedinit

import (
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
)

func OnlyLoggedBad(url string) {
	response, err := http.Get(url)
	if err != nil {
		log.Print(err)
	}
	defer response.Body.Close() // want "`response` is nil because the call that makes it has failed"
}

func OnlyLoggedOK(url string) {
	response, err := http.Get(url)
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
}

func RemovalBad() error {
	f, err := os.CreateTemp("", "")
	defer os.Remove(f.Name()) // want "`f` is cleaned up before its error is checked"
	if err != nil {
		return err
	}
	return f.Close()
}

func RemovalOK() error {
	f, err := os.CreateTemp("", "")
	if err != nil {
		return err
	}
	defer os.Remove(f.Name())
	return f.Close()
}

type link struct{ conn net.Conn }

func (l *link) connect(address string) (err error) {
	l.conn, err = net.Dial("tcp", address)
	return err
}

func (l *link) Close() error { return l.conn.Close() }

func NotConnectedBad(address string) error {
	l := new(link)
	defer l.Close() // want "`l.conn` is cleaned up before its error is checked"
	return l.connect(address)
}

func NotConnectedOK(address string) error {
	l := new(link)
	if err := l.connect(address); err != nil {
		return err
	}
	return l.Close()
}

type daemon struct {
	quit chan struct{}
	port int
}

func (d *daemon) stop() { close(d.quit) }

func (d *daemon) start() error {
	if d.port == 0 {
		d.stop()
		return errors.New("no port")
	}
	return nil
}

func StoppedByStartBad() error {
	d := &daemon{quit: make(chan struct{})}
	defer d.stop() // want "closed again by a deferred call"
	return d.start()
}

func StoppedByStartOK() error {
	d := &daemon{quit: make(chan struct{})}
	if err := d.start(); err != nil {
		return err
	}
	d.stop()
	return nil
}

func dialLink(address string) (*link, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	return &link{conn}, nil
}

func TypedNilBad(address string) (closer io.Closer, err error) {
	if closer, err = dialLink(address); err != nil && closer != nil {
		closer.Close() // want "is nil because the call that makes it has failed"
	}
	return closer, err
}

func TypedNilOK(address string) (closer io.Closer, err error) {
	if closer, err = dialLink(address); err != nil && closer != (*link)(nil) {
		closer.Close()
	}
	return closer, err
}
