package leak

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"strconv"
	"strings"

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

func tidy(path string) error {
	if err := os.Remove(path); err != nil {
		fmt.Println(err)
	}
	return nil
}

func tidyOrFail(path string) error {
	if err := os.Remove(path); err != nil {
		return errors.New("cannot tidy")
	}
	return nil
}

func onlyLoggedOK(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := tidy(path + "~"); err != nil {
		return nil, err
	}
	return file, nil
}

func replacedErrorBad(path string) (*os.File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if err := tidyOrFail(path + "~"); err != nil {
		return nil, err // want "`file` is not closed"
	}
	return file, nil
}

func peerPortOK(listener net.Listener) (net.Conn, string, error) {
	conn, err := listener.Accept()
	if err != nil {
		return nil, "", err
	}
	_, port, err := net.SplitHostPort(conn.RemoteAddr().String())
	if err != nil {
		return nil, "", err
	}
	return conn, port, nil
}

func givenNumberDoubtful(path, mode string) (*os.File, int, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	number, err := strconv.Atoi(mode)
	if err != nil {
		return nil, 0, err
	}
	return file, number, nil
}

func readNumberBad(path string) (*os.File, int, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, 0, err
	}
	line, _ := bufio.NewReader(file).ReadString(' ')
	number, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil {
		return nil, 0, err // want "`file` is not closed"
	}
	return file, number, nil
}
