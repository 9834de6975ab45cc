package failedinit

import "os"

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
