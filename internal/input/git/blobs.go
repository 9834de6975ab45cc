package git

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os/exec"
	"sync"

	"github.com/teardownlint/teardown/internal/input/source"
)

// blobReader reads files of a repository as they are asked for. Most that a branch changes, such as images, never are.
type blobReader struct {
	ctx  context.Context
	repo repository

	mutex   sync.Mutex
	command *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
	err     error
}

func (b *blobReader) lazily(id string) func() ([]byte, error) {
	return sync.OnceValues(func() (data []byte, err error) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if b.err == nil {
			if data, err = b.read(id); err != nil {
				b.err = fmt.Errorf("git cannot read the object %.12s in %s: %w", id, b.repo.root, err)
			}
		}
		return data, b.err
	})
}

func (b *blobReader) start() error {
	command := b.repo.command(b.ctx, "cat-file", "--batch")
	in, err := command.StdinPipe()
	if err != nil {
		return err
	}
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err == nil {
		b.command, b.in, b.out = command, in, bufio.NewReader(out)
	}
	return err
}

func (b *blobReader) read(id string) ([]byte, error) {
	if b.command == nil {
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	if _, err := fmt.Fprintln(b.in, id); err != nil {
		return nil, err
	}
	header, err := b.out.ReadString('\n')
	if err != nil {
		return nil, err
	}
	var size int
	if _, err := fmt.Sscanf(header, id+" blob %d", &size); err != nil {
		return nil, fmt.Errorf("it answers %q", header)
	}
	data := make([]byte, min(size, source.MaxSize+1)) // enough to be refused as too large
	if _, err := io.ReadFull(b.out, data); err != nil {
		return nil, err
	}
	_, err = b.out.Discard(size - len(data) + 1)
	return data, err
}

func (b *blobReader) close() error {
	if b.command != nil {
		_ = b.in.Close()     // which ends it
		_ = b.command.Wait() // what matters of a failure has shown in a read
	}
	return b.err
}
