package leak

import (
	"database/sql"
	"io"
	"net"
	"net/http"
	"os"

	"fixtures/leak/store"
)

// A transaction takes its rows along.

func rowsOfTransactionOK(tx *sql.Tx, statement *sql.Stmt) error {
	rows, err := tx.Stmt(statement).Query()
	if err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(); err != nil {
			return err
		}
	}
	return nil
}

func rowsOfStatementBad(statement *sql.Stmt) error {
	rows, err := statement.Query()
	if err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(); err != nil {
			return err // want "`rows` is never closed"
		}
	}
	return nil
}

// A body has to be closed, however much of it was read.

func readToEndBad() ([]byte, error) {
	response, err := http.Get("")
	if err != nil {
		return nil, err
	}
	return io.ReadAll(response.Body) // want "the body of `response` is never closed"
}

func readToEndOK() ([]byte, error) {
	response, err := http.Get("")
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

func copiedHalfwayBad(to io.Writer) error {
	response, err := http.Get("")
	if err != nil {
		return err
	}
	if _, err := io.Copy(to, response.Body); err != nil {
		return err // want "the body of `response` is never closed"
	}
	return nil
}

// A callee that closes a wrapper closes what is in it.

func welcome(conn net.Conn) error {
	if _, err := conn.Write(nil); err != nil {
		conn.Close()
		return err
	}
	return nil
}

func greet(conn net.Conn) error {
	_, err := conn.Write(nil)
	return err
}

func closedByCalleeOK() error {
	conn, err := net.Dial("tcp", "")
	if err != nil {
		return err
	}
	wrapped := store.Counted(conn)
	if err := welcome(wrapped); err != nil {
		return err
	}
	return wrapped.Close()
}

func leftByCalleeBad() error {
	conn, err := net.Dial("tcp", "")
	if err != nil {
		return err
	}
	wrapped := store.Counted(conn)
	if err := greet(wrapped); err != nil {
		return err // want "`conn` is not closed"
	}
	return wrapped.Close()
}

// A client holds nothing until it has connected.

type caller struct{ line *os.File }

func newCaller() (*caller, error) { return &caller{}, step() }

func (c *caller) Dial() (err error) {
	c.line, err = os.Open("")
	return err
}

func (c *caller) Close() error { return c.line.Close() }

func neverConnectedOK() error {
	c, err := newCaller()
	if err != nil {
		return err
	}
	if err := c.Dial(); err != nil {
		return err
	}
	return c.Close()
}

func connectedBad() error {
	c, err := newCaller()
	if err != nil {
		return err
	}
	if err := c.Dial(); err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "`c` is not closed"
	}
	return c.Close()
}

// A writer that frames a message holds nothing, and one on a file of its own does.

type courier struct{ frames io.WriteCloser }

type letter struct{ io.WriteCloser }

func (l *letter) Close() error { return l.WriteCloser.Close() }

func (c *courier) compose() (io.WriteCloser, error) {
	if _, err := c.frames.Write(nil); err != nil {
		return nil, err
	}
	return &letter{c.frames}, nil
}

func (c *courier) draft() (io.WriteCloser, error) {
	file, err := os.Create("")
	if err != nil {
		return nil, err
	}
	return &letter{file}, nil
}

func (c *courier) unsentOK() error {
	message, err := c.compose()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err
	}
	return message.Close()
}

func (c *courier) draftBad() error {
	message, err := c.draft()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "`message` is not closed"
	}
	return message.Close()
}

// A Read that looks up records does not make a stream.

type ledger interface {
	Read(keys []int) ([]string, error)
	Close() error
}

func ledgerOK(maker interface{ NewLedger() (ledger, error) }) (ledger, error) {
	made, err := maker.NewLedger()
	if err != nil {
		return nil, err
	}
	if err := step(); err != nil {
		return nil, err
	}
	return made, nil
}

func streamBad(maker interface{ NewStream() (io.ReadCloser, error) }) (io.ReadCloser, error) {
	made, err := maker.NewStream()
	if err != nil {
		return nil, err
	}
	if err := step(); err != nil {
		return nil, err // want "`made` is not closed"
	}
	return made, nil
}
