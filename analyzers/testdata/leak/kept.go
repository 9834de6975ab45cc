package leak

import (
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"fixtures/leak/store"
)

// Someone else has it, or has ended it.

type roster struct{ conns sync.Map }

func (r *roster) add(conn net.Conn)   { r.conns.Store(conn.RemoteAddr(), conn) }
func (r *roster) greet(conn net.Conn) { conn.Write([]byte("hello")) }

func (r *roster) filedOK(listener net.Listener, out chan net.Conn) error {
	conn, err := listener.Accept()
	if err != nil {
		return err
	}
	r.add(conn)
	if err := step(); err != nil {
		return err
	}
	out <- conn
	return nil
}

func (r *roster) greetedBad(listener net.Listener, out chan net.Conn) error {
	conn, err := listener.Accept()
	if err != nil {
		return err
	}
	r.greet(conn)
	if err := step(); err != nil {
		return err // want "`conn` is not closed"
	}
	out <- conn
	return nil
}

type offer interface {
	Accept() (io.ReadWriteCloser, error)
}

func sessionEndedOK(incoming offer, session io.Closer) error {
	stream, err := incoming.Accept()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		session.Close()
		return err
	}
	return stream.Close()
}

func sessionGoesOnBad(incoming offer) error {
	stream, err := incoming.Accept()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "`stream` is not closed"
	}
	return stream.Close()
}

func forwardedOK(address string, out io.Writer) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	return response.Write(out)
}

func headerOnlyBad(address string, out io.Writer) error {
	response, err := http.Get(address)
	if err != nil {
		return err
	}
	_, err = io.WriteString(out, response.Status)
	return err // want "the body of `response` is never closed"
}

type link struct{ conn net.Conn }

func (l *link) Close() error { return l.conn.Close() }

func shake(conn net.Conn) (*link, error) {
	made := &link{conn: conn}
	if err := step(); err != nil {
		made.Close()
		return nil, err
	}
	return made, nil
}

func shakeAndKeep(conn net.Conn) (*link, error) {
	if err := step(); err != nil {
		return nil, err
	}
	return &link{conn: conn}, nil
}

func closedWithHolderOK(address string) (*link, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	made, err := shake(conn)
	if err != nil {
		return nil, err
	}
	return made, nil
}

func leftByHolderBad(address string) (*link, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	made, err := shakeAndKeep(conn)
	if err != nil {
		return nil, err // want "`conn` is not closed"
	}
	return made, nil
}

type tunnel interface {
	Run() error
	Close()
}

type tunnels interface {
	NewTunnel() (tunnel, error)
}

func notYetRunOK(maker tunnels) (tunnel, error) {
	made, err := maker.NewTunnel()
	if err != nil {
		return nil, err
	}
	if err := step(); err != nil {
		return nil, err
	}
	made.Run()
	if err := step(); err != nil {
		made.Close()
		return nil, err
	}
	return made, nil
}

func alwaysClosedBad(maker tunnels) error {
	made, err := maker.NewTunnel()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "`made` is not closed"
	}
	made.Close()
	return nil
}

func createdWriterBad(files interface {
	Create() (io.WriteCloser, error)
}, text io.Reader) error {
	out, err := files.Create()
	if err != nil {
		return err
	}
	if _, err := io.Copy(out, text); err != nil {
		return err // want "`out` is not closed"
	}
	return out.Close()
}

type lookup interface {
	Run() error
	Close()
}

func cachedAndUsedOK(path string, start func(*store.Table) lookup) error {
	table, err := store.Cached(path)
	if err != nil {
		return err
	}
	search := start(table)
	if err := search.Run(); err != nil {
		return err
	}
	search.Close()
	return nil
}

func loadedAndUsedBad(path string, start func(*store.Table) lookup) error {
	table, err := store.Load(path)
	if err != nil {
		return err
	}
	search := start(table)
	if err := search.Run(); err != nil {
		return err // want "`table` is not closed"
	}
	search.Close()
	return nil
}

// A loop over a ticker never ends.

func tickingOK(path string) {
	file, err := os.Create(path)
	if err != nil {
		return
	}
	for range time.NewTicker(time.Second).C {
		file.WriteString(".")
	}
}

func drainingBad(path string, ticks chan time.Time) {
	file, err := os.Create(path)
	if err != nil {
		return
	}
	for range ticks {
		file.WriteString(".")
	}
} // want "`file` is never closed"

func fetchedBad(fetch func() (*http.Response, error)) error {
	response, err := fetch()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "the body of `response` is not closed"
	}
	return response.Body.Close()
}
