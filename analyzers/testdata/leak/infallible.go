package leak

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"

	"fixtures/leak/store"
)

// A return that follows an error which cannot come leaks nothing.

type greeting struct {
	Name string
	Tags []string
	Hook func() `json:"-"`
}

func plainDataOK(address string, hello greeting) (net.Conn, error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(hello)
	if err != nil {
		return nil, err
	}
	conn.Write(text)
	return conn, nil
}

func frame(out *bytes.Buffer, key []byte) error {
	if _, err := rand.Read(key); err != nil {
		return fmt.Errorf("key: %w", err)
	}
	_, err := fmt.Fprintf(out, "%x", key)
	return err
}

func frameTo(out io.Writer, key []byte) error {
	_, err := fmt.Fprintf(out, "%x", key)
	return err
}

func toMemoryOK(path string, out *bytes.Buffer, key []byte) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := frame(out, key); err != nil {
		return nil, err
	}
	return file, nil
}

func toAnyWriterBad(path string, out io.Writer, key []byte) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := frameTo(out, key); err != nil {
		return nil, err // want "`file` is not closed"
	}
	return file, nil
}

func otherPackageOK(path string) (*store.Table, error) {
	table, err := store.Load(path)
	if err != nil {
		return nil, err
	}
	if err := store.Forget(path); err != nil {
		return nil, err
	}
	return table, nil
}

func otherPackageBad(path string) (*store.Table, error) {
	table, err := store.Load(path)
	if err != nil {
		return nil, err
	}
	if err := table.Check(); err != nil {
		return nil, err // want "`table` is not closed"
	}
	return table, nil
}

func annotate(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("open: %w", err)
}

func annotatedOK(path string) error {
	file, err := os.Open(path)
	if err := annotate(err); err != nil {
		return err
	}
	return file.Close()
}

func annotatedBad(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	if err := annotate(step()); err != nil {
		return err // want "`file` is not closed"
	}
	return file.Close()
}
