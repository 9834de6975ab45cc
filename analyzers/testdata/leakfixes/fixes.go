package leakfixes

import (
	"fmt"
	"os"
	"sync"
)

func write(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if _, err := file.WriteString("a"); err != nil {
		return err // want "`file` is not closed"
	}
	if err := file.Sync(); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return file.Close()
}

func resultUsesIt(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err := file.Sync(); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err) // want "`file` is not closed"
	}
	return file.Close()
}

func shadowed(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if file, err := file.Stat(); err != nil {
		fmt.Println(file)
		return err // want "`file` is not closed"
	}
	return file.Close()
}

type counter struct {
	mu   sync.RWMutex
	left int
}

func (c *counter) isLow() bool {
	c.mu.RLock()
	if c.left > 9 {
		return false // want "leaves `c.mu` locked"
	}
	low := c.left < 3
	c.mu.RUnlock()
	return low
}

func (c *counter) resultIsGuarded() int {
	c.mu.Lock()
	if c.left > 9 {
		return c.left // want "leaves `c.mu` locked"
	}
	c.mu.Unlock()
	return 0
}
