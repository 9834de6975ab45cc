package useafterclose

import (
	"bufio"
	"io"
	"net"
	"net/http"
	"os"
	"sync"

	"fixtures/lib"
)

func ReturnBad(path string) (*os.File, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer lib.CloseQuietly(f) // want "`f` is returned, but is closed by a deferred call"
	return f, nil
}

func ReturnOK(path string) (_ *os.File, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			f.Close()
		}
	}()
	if _, err := f.Stat(); err != nil {
		return nil, err
	}
	return f, nil
}

func HandOverOK(path string) *os.File {
	f, _ := os.Open(path)
	defer func() {
		if f != nil {
			f.Close()
		}
	}()
	result := f
	f = nil
	return result
}

func WrapperBad(path string) io.Reader {
	f, _ := os.Open(path)
	defer f.Close() // want "`f` is needed by what is returned"
	return bufio.NewReader(f)
}

func HolderBad(path string) *lib.Scanner {
	f, _ := os.Open(path)
	defer f.Close() // want "`f` is needed by what is returned"
	return lib.NewScanner(f)
}

func HolderOK(path string) (*lib.Parsed, error) {
	f, _ := os.Open(path)
	defer f.Close()
	return lib.Parse(f)
}

func ResponseOK(url string) (*http.Response, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return response, nil
}

func scratchOK() *os.File {
	f, _ := os.CreateTemp("", "")
	defer f.Close()
	return f
}

func scratchName() string { return scratchOK().Name() }

func (s *sink) StoreBad(path string) {
	f, _ := os.Open(path)
	defer f.Close() // want "`f` is stored for later"
	s.file = f
}

func (s *sink) StoreWhileWorkingOK(path string) {
	f, _ := os.Open(path)
	defer f.Close()
	s.file = f
	s.file.Sync()
}

func CallbackBad(group *lib.Group, path string) {
	f, _ := os.Open(path)
	defer f.Close() // want "`f` is stored for later"
	group.Add(func() error { return f.Sync() })
}

func CallbackOK(group *lib.Group, path string) {
	f, _ := os.Open(path)
	defer f.Close()
	group.Add(func() error { return f.Sync() })
	group.Run()
}

func GoroutineBad(path string, from io.Reader) {
	f, _ := os.Create(path)
	defer f.Close() // want "while a goroutine that nothing waits for still uses it"
	go func() { io.Copy(f, from) }()
}

func GoroutineJoinedOK(path string, from io.Reader) {
	f, _ := os.Create(path)
	defer f.Close()
	var group sync.WaitGroup
	defer group.Wait()
	group.Go(func() { io.Copy(f, from) })
}

func WakeOK(listener net.Listener, client net.Conn) {
	defer listener.Close()
	go func() { listener.Accept() }()
	client.Write(nil)
}

type Cursor interface {
	Next() bool
	Close() error
}

type Database interface {
	Query(text string) (Cursor, error)
	QueryAll(text string) ([]string, error)
	Close() error
}

func LazyResultBad(connect func() Database) (Cursor, error) {
	database := connect()
	defer database.Close() // want "`database` is needed by what is returned"
	return database.Query("all")
}

func EagerResultOK(connect func() Database) ([]string, error) {
	database := connect()
	defer database.Close()
	return database.QueryAll("all")
}

func NamedErrorUnsetBad(path string, odd bool) (f *os.File, err error) {
	f, _ = os.Open(path)
	defer f.Close() // want "`f` is returned"
	if odd {
		err = os.ErrInvalid
	}
	return
}

func AcceptedOK(listen func() net.Listener) *struct{ net.Conn } {
	listener := listen()
	defer listener.Close()
	conn, _ := listener.Accept()
	return &struct{ net.Conn }{conn}
}
