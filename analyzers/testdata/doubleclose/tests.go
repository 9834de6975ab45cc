package doubleclose

import (
	"errors"
	"io/fs"
)

func ErrorTypeBad(done chan int, next func() error) (err error) {
	defer func() {
		if _, ok := err.(*fs.PathError); ok {
			close(done) // want "`done` is closed again"
		}
	}()
	close(done)
	return next()
}

func ErrorTypeOK(done chan int) (err error) {
	defer func() {
		if _, ok := err.(*fs.PathError); ok {
			close(done)
		}
	}()
	close(done)
	return errors.New("of another type")
}

func OneTestBad(done chan int, seen map[int]bool) {
	if len(seen) == 0 {
		close(done)
	}
	close(done) // want "`done` is closed twice"
}

func TwoTestsOK(done chan int, seen map[int]bool) {
	if len(seen) == 0 {
		close(done)
		seen[0] = true
	}
	if len(seen) == 0 {
		close(done)
	}
}

type mode struct{ eager bool }

func SameSettingBad(m *mode, done chan int) {
	if m.eager {
		close(done)
	}
	if m.eager {
		close(done) // want "`done` is closed twice"
	}
}

func OppositeSettingOK(m *mode, done chan int, inspect func(*mode)) {
	if m.eager {
		close(done)
	}
	inspect(m)
	if !m.eager {
		close(done)
	}
}
