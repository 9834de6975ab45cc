package useafterclose

import (
	"archive/zip"
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"sync"
	"syscall"
)

func GivesUpBad(ctx context.Context, work func() error) error {
	result := make(chan error, 1)
	defer close(result) // want "`result` is closed while a goroutine may still send on it"
	go func() { result <- work() }()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func GivesUpOK(ctx context.Context, work func() error) error {
	result := make(chan error, 1)
	go func() { result <- work() }()
	select {
	case err := <-result:
		close(result)
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func SendersBad(out chan int) {
	var group sync.WaitGroup
	group.Go(func() { out <- 1 })
	close(out) // want "a goroutine may still send on it"
	group.Wait()
}

func SendersOK(out chan int) {
	var group sync.WaitGroup
	group.Go(func() { out <- 1 })
	group.Wait()
	close(out)
}

func ZipEntryBad(path string) (io.ReadCloser, error) {
	archive, _ := zip.OpenReader(path)
	defer archive.Close() // want "`archive` is needed by what is returned"
	return archive.File[0].Open()
}

func ZipEntryOK(path string) ([]byte, error) {
	archive, _ := zip.OpenReader(path)
	defer archive.Close()
	entry, _ := archive.File[0].Open()
	return io.ReadAll(entry)
}

func LogFileBad(path string) {
	f, _ := os.Create(path)
	defer f.Close() // want "`f` is stored for later"
	log.SetOutput(io.MultiWriter(os.Stderr, f))
}

func LogFileOK(path string) {
	f, _ := os.Create(path)
	defer f.Close()
	log.SetOutput(f)
	log.Print("all that the program has to say")
}

func ChildOutputBad(f *os.File, cmd *exec.Cmd) error {
	cmd.Stdout = f
	f.Close()
	return cmd.Start() // want "`Start` uses `f` after it was closed"
}

func ChildOutputOK(f *os.File, cmd *exec.Cmd) error {
	cmd.Stdout = f
	cmd.Start()
	f.Close()
	return cmd.Wait()
}

func ChildPipeBad(cmd *exec.Cmd) ([]byte, error) {
	pipe, _ := cmd.StdoutPipe()
	cmd.Run()
	return io.ReadAll(pipe) // want "`ReadAll` uses `pipe` after it was closed"
}

func ChildPipeOK(cmd *exec.Cmd) error {
	pipe, _ := cmd.StdoutPipe()
	defer pipe.Close()
	cmd.Start()
	io.ReadAll(pipe)
	return cmd.Wait()
}

func TrimmedBad(fd int) []byte {
	mapped, _ := syscall.Mmap(fd, 0, 8, syscall.PROT_READ, syscall.MAP_SHARED)
	defer syscall.Munmap(mapped) // want "`mapped` is needed by what is returned"
	return bytes.TrimSpace(mapped)
}

func TrimmedOK(fd int) string {
	mapped, _ := syscall.Mmap(fd, 0, 8, syscall.PROT_READ, syscall.MAP_SHARED)
	defer syscall.Munmap(mapped)
	return string(bytes.TrimSpace(mapped))
}

var errLedgerClosed = errors.New("ledger")

// Ledger holds no handle. Only its flag says that it is closed.
type Ledger struct{ closed bool }

func (l *Ledger) Close() { l.closed = true }

func (l *Ledger) Add() error {
	if l.closed {
		return errLedgerClosed
	}
	return nil
}

func FlagOnlyBad() *Ledger {
	l := new(Ledger)
	defer l.Close() // want "`l` is returned, but is closed by a deferred call"
	return l
}

func FlagOnlyOK() error {
	l := new(Ledger)
	defer l.Close()
	return l.Add()
}

type Repository struct{ db *sql.DB }

func (r *Repository) ConnectBad() error {
	db, _ := sql.Open("driver", "source")
	defer db.Close() // want "`db` is stored for later"
	r.db = db
	return db.Ping()
}

func (r *Repository) ConnectOK(work func(*Repository) error) error {
	db, _ := sql.Open("driver", "source")
	defer db.Close()
	r.db = db
	return work(r)
}

func ServeBad(listener net.Listener) {
	defer listener.Close() // want "while a goroutine that nothing waits for still uses it"
	go http.Serve(listener, nil)
}

func ServeOK(listener net.Listener, stop chan struct{}) {
	defer listener.Close()
	go http.Serve(listener, nil)
	<-stop
}

type Stub struct{ transport any }

func StubBad(dial func() io.Closer) *Stub {
	conn := dial()
	defer conn.Close() // want "`conn` is needed by what is returned"
	return &Stub{conn}
}

func StubOK(dial func() io.ReadCloser) *Stub {
	conn := dial()
	defer conn.Close()
	io.ReadAll(conn)
	return &Stub{conn}
}

type view struct {
	bytes        []byte
	owns, closed bool
}

func (v *view) Close() {
	if !v.closed {
		v.closed = true
		syscall.Munmap(v.bytes)
	}
}

func (v *view) Release() {
	if v.owns {
		v.owns = false
		syscall.Munmap(v.bytes)
	}
}

func OwnershipBad(v *view) byte {
	data := v.bytes
	v.Close()
	return data[0] // want "after it was unmapped"
}

func OwnershipOK(v *view) byte {
	data := v.bytes
	v.Release()
	return data[0]
}
