package failedinit

import (
	"errors"
	"fmt"
	"io"
	"os"
)

// A slice that has been indexed is not empty, so a loop over it takes a turn.

func indexedOK(paths []string) (err error) {
	os.Remove(paths[0])
	var file *os.File
	var last *lastOpened
	for _, path := range paths {
		if file, err = os.Open(path); err != nil {
			return err
		}
		last = &lastOpened{file}
	}
	defer func() {
		if err != nil {
			last.Close()
		}
	}()
	return os.Chdir(".")
}

func maybeEmptyBad(paths []string) (err error) {
	var file *os.File
	var last *lastOpened
	for _, path := range paths {
		if file, err = os.Open(path); err != nil {
			return err
		}
		last = &lastOpened{file}
	}
	defer func() {
		if err != nil {
			last.Close() // want "closes something that is nil by then"
		}
	}()
	return os.Chdir(".")
}

type lastOpened struct{ file *os.File }

func (l *lastOpened) Close() error { return l.file.Close() }

// What is past the end of a list is not nil: no path gets there.

type spares []io.Closer

func (all spares) closeLater() (err error) {
	for i := 1; i < len(all); i++ {
		err = errors.Join(err, all[i].Close())
	}
	return fmt.Errorf("spares: %w", err)
}

func pastTheEndOK(first io.Closer) error {
	all := spares{first}
	if err := os.Chdir("."); err != nil {
		all.closeLater()
		return err
	}
	return nil
}

func unfilledBad(first io.Closer) error {
	all := spares{first, nil}
	if err := os.Chdir("."); err != nil {
		all.closeLater() // want "closes something that is nil by then"
		return err
	}
	return nil
}
