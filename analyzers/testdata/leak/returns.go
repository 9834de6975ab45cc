package leak

import (
	"bufio"
	"compress/gzip"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"syscall"

	"fixtures/leak/store"
)

func step() error { return os.Chdir(".") }

func earlyReturnBad(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err := file.WriteString("a"); err != nil {
		return err // want "`file` is not closed before this failing return"
	}
	if err := step(); err != nil {
		return err
	}
	return file.Close()
}

func closedOnFailureOK(path string) (_ *os.File, err error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	if err := step(); err != nil {
		return nil, fmt.Errorf("step: %w", err)
	}
	return file, nil
}

func shadowedErrorBad(path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			file.Close()
		}
	}()
	if err := step(); err != nil {
		return nil, err // want "`file` is not closed"
	}
	return file, nil
}

func flagOK(path string) (*os.File, error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	kept := false
	defer func() {
		if !kept {
			file.Close()
		}
	}()
	if err := step(); err != nil {
		return nil, err
	}
	kept = true
	return file, nil
}

func countLines(r io.Reader) (lines int, err error) {
	scanner := bufio.NewScanner(r)
	for scanner.Scan() {
		lines++
	}
	return lines, scanner.Err()
}

func neverClosedBad(path string) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	return countLines(file) // want "`file` is never closed"
}

func onlyWrapperClosedBad(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil, err // want "`file` is never closed"
	}
	defer unzipped.Close()
	return io.ReadAll(unzipped)
}

func standardInputOK(path string) (int, error) {
	input := os.Stdin
	if path != "-" {
		var err error
		if input, err = os.Open(path); err != nil {
			return 0, err
		}
	}
	lines, err := countLines(input)
	if input != os.Stdin {
		input.Close()
	}
	return lines, err
}

func logOK(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	log.SetOutput(file)
	return step()
}

func dyingOK(path string) {
	file, err := os.Create(path)
	if err != nil {
		return
	}
	if step() != nil {
		log.Fatal("no")
	}
	file.Close()
}

func statusBad(url string) ([]byte, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		return nil, errors.New(response.Status) // want "the body of `response` is not closed"
	}
	defer response.Body.Close()
	return io.ReadAll(response.Body)
}

func accepts(response *http.Response) bool {
	if step() != nil {
		response.Body.Close()
		return false
	}
	return true
}

func calleeClosesOK(url string) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	if !accepts(response) {
		return errors.New("refused")
	}
	return response.Body.Close()
}

func dumpBad(url string, out io.Writer) error {
	response, err := http.Get(url)
	if err != nil {
		return err
	}
	if _, err := io.Copy(out, response.Body); err != nil {
		return err // want "the body of `response` is not closed"
	}
	return response.Body.Close()
}

func recoversOK(path string) (file *os.File, err error) {
	defer func() {
		if recover() != nil {
			file, err = nil, errors.New("panic")
		}
	}()
	return os.Open(path)
}

func bodyReturnedOK(url string) (io.ReadCloser, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	return response.Body, nil
}

func uploadOK(url, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	response, err := http.Post(url, "text/plain", file)
	if err != nil {
		return err
	}
	return response.Body.Close()
}

func rowsBad(db *sql.DB) (sum int, err error) {
	rows, err := db.Query("select n from t")
	if err != nil {
		return 0, err
	}
	for rows.Next() {
		var n int
		if err := rows.Scan(&n); err != nil {
			return 0, err // want "`rows` is n"
		}
		sum += n
	}
	return sum, rows.Err()
}

func rowsReadToTheEndOK(db *sql.DB) (count int, err error) {
	rows, err := db.Query("select n from t")
	if err != nil {
		return 0, err
	}
	for rows.Next() {
		count++
	}
	return count, rows.Err()
}

func transactionBad(db *sql.DB) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if _, err := tx.Exec("delete from t"); err != nil {
		return err // want "`tx` is not committed or rolled back"
	}
	return tx.Commit()
}

func descriptorBad(path string) (*os.File, error) {
	fd, err := syscall.Open(path, syscall.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	if err := syscall.SetNonblock(fd, true); err != nil {
		return nil, err // want "`fd` is not closed"
	}
	return os.NewFile(uintptr(fd), path), nil
}

func goroutineOK(listener net.Listener, serve func(net.Conn)) error {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return err
		}
		go serve(conn)
	}
}

func callbackOK(listener net.Listener, serve func(net.Conn) error) error {
	conn, err := listener.Accept()
	if err != nil {
		return err
	}
	if err := serve(conn); err != nil {
		return err
	}
	return step()
}

type pair struct{ index, data *os.File }

func (p *pair) Close() error { return errors.Join(p.index.Close(), p.data.Close()) }

func halfBuiltBad(a, b string) (*pair, error) {
	p := new(pair)
	var err error
	if p.index, err = os.Open(a); err != nil {
		return nil, err
	}
	if p.data, err = os.Open(b); err != nil {
		return nil, err // want "`p.index` is not closed"
	}
	return p, nil
}

func halfBuiltOK(a, b string) (*pair, error) {
	p := new(pair)
	var err error
	if p.index, err = os.Open(a); err != nil {
		return nil, err
	}
	if p.data, err = os.Open(b); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

func (p *pair) reopenOK(a string) (err error) {
	if p.index, err = os.Open(a); err != nil {
		return err
	}
	return step()
}

func halfwayBad(paths []string) ([]*os.File, error) {
	var files []*os.File
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			return nil, err // want "`file` is not closed"
		}
		files = append(files, file)
	}
	return files, nil
}

func halfwayOK(paths []string) ([]*os.File, error) {
	var files []*os.File
	for _, path := range paths {
		file, err := os.Open(path)
		if err != nil {
			for _, opened := range files {
				opened.Close()
			}
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

func skippedTurnBad(paths []string) {
	for _, path := range paths {
		file, err := os.Open(path) // want "`file` is not closed"
		if err != nil {
			continue
		}
		if _, err := file.Stat(); err != nil {
			continue
		}
		file.Close()
	}
}

func ownTypeBad(path string) (*store.Table, error) {
	table, err := store.Load(path)
	if err != nil {
		return nil, err
	}
	if err := table.Check(); err != nil {
		return nil, err // want "`table` is not closed"
	}
	return table, nil
}

func cachedOK(path string) (*store.Table, error) {
	table, err := store.Cached(path)
	if err != nil {
		return nil, err
	}
	if err := table.Check(); err != nil {
		return nil, err
	}
	return table, nil
}

type cursor interface {
	Next() (string, error)
	Close() error
}

type index interface {
	Entries() cursor
	Current() cursor
	Pin() (release func(), err error)
}

func iteratorBad(i index) error {
	entries := i.Entries()
	if _, err := entries.Next(); err != nil {
		return err // want "`entries` is not closed"
	}
	return entries.Close()
}

func borrowedOK(i index) error {
	current := i.Current()
	if err := step(); err != nil {
		return err
	}
	if _, err := current.Next(); err != nil {
		current.Close()
		return err
	}
	return nil
}

func lookedUpOK(registry interface{ Get(name string) io.Closer }) error {
	old := registry.Get("old")
	if err := step(); err != nil {
		return err
	}
	return old.Close()
}

func cleanupFunctionBad(i index) error {
	release, err := i.Pin()
	if err != nil {
		return err
	}
	if err := step(); err != nil {
		return err // want "`release` is not called"
	}
	release()
	return nil
}

type journalBad struct{ data, notes *os.File }

func (j *journalBad) Close() error { return j.data.Close() } // want "`Close` leaves the field `notes` behind"

func (j *journalBad) open(a, b string) (err error) {
	if j.data, err = os.Open(a); err != nil {
		return err
	}
	j.notes, err = os.Create(b)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(j.notes, a)
	return err
}
