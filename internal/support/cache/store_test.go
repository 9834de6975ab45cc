package cache

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

func keyOf(n int) Key { return sha256.Sum256(fmt.Append(nil, n)) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestEntriesOutliveTheStore(t *testing.T) {
	dir := t.TempDir()
	for n, want := range []string{"", "x", "a longer entry"} {
		Open(dir).Put(keyOf(n), []byte(want))
		if got, ok := Open(dir).Get(keyOf(n)); !ok || string(got) != want {
			t.Errorf("got %q, %v; want %q", got, ok, want)
		}
	}
	if _, ok := Open(dir).Get(keyOf(9)); ok {
		t.Error("found an entry that was never put")
	}
}

func TestNilStoreKeepsNothing(t *testing.T) {
	store := Open("")
	store.Put(keyOf(1), []byte("x"))
	if _, ok := store.Get(keyOf(1)); ok {
		t.Error("found an entry")
	}
}

func TestDamageIsAMiss(t *testing.T) {
	store := Open(t.TempDir())
	store.Put(keyOf(1), []byte("some entry"))
	store.Put(keyOf(2), []byte("another"))
	stored, err := os.ReadFile(store.path(keyOf(1)))
	must(t, err)
	misplaced, err := os.ReadFile(store.path(keyOf(2)))
	must(t, err)
	damaged := [][]byte{misplaced}
	for i := range stored {
		flipped := bytes.Clone(stored)
		flipped[i] ^= 1
		damaged = append(damaged, flipped, stored[:i])
	}
	for _, content := range damaged {
		must(t, os.WriteFile(store.path(keyOf(1)), content, 0o600))
		if got, ok := store.Get(keyOf(1)); ok {
			t.Fatalf("%q was read as %q", content, got)
		}
	}
}

func TestReadersNeverSeeAPartialEntry(t *testing.T) {
	dir := t.TempDir()
	Open(dir).Put(keyOf(0), make([]byte, 1<<16))
	var group sync.WaitGroup
	for writer := range 4 {
		group.Go(func() {
			store := Open(dir)
			for range 30 {
				store.Put(keyOf(0), bytes.Repeat([]byte{byte(writer)}, 1<<16))
				if got, ok := store.Get(keyOf(0)); !ok || bytes.Count(got, got[:1]) != 1<<16 {
					t.Error("read a missing or mixed entry")
				}
			}
		})
	}
	group.Wait()
}

func TestSizeIsBoundedAndUseProtects(t *testing.T) {
	dir := t.TempDir()
	for n := range 100 {
		store := Open(dir)
		store.limit = 32 * blockSize
		store.Put(keyOf(n), make([]byte, blockSize-checksumSize))
		past := time.Now().Add(time.Duration(n-200) * time.Hour)
		must(t, os.Chtimes(store.path(keyOf(n)), past, past))
		if _, ok := store.Get(keyOf(0)); !ok {
			t.Fatalf("the entry in use was evicted after %d others", n)
		}
		if size := diskUse(t, dir); size > store.limit+blockSize {
			t.Fatalf("%d bytes after %d entries", size, n)
		}
	}
}

func diskUse(t *testing.T, dir string) (size int64) {
	must(t, filepath.Walk(dir, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			size += info.Size()
		}
		return err
	}))
	return size
}

func TestCleanLeavesOtherFiles(t *testing.T) {
	dir := t.TempDir()
	Open(dir).Put(keyOf(1), []byte("entry"))
	must(t, os.WriteFile(filepath.Join(dir, "mine"), []byte("abc"), 0o600))
	must(t, Clean(dir))
	if size := diskUse(t, dir); size != 3 {
		t.Errorf("%d bytes are left, want the 3 of the user's file", size)
	}
}

func TestBinaryIDIsRepeatable(t *testing.T) {
	again, err := hashExecutable()
	must(t, err)
	if BinaryID() != again {
		t.Errorf("%s, then %s", BinaryID(), again)
	}
}

func FuzzVerify(f *testing.F) {
	f.Add([]byte("entry"), uint16(2), byte(1))
	f.Add([]byte{}, uint16(0), byte(0))
	f.Fuzz(func(t *testing.T, data []byte, at uint16, flip byte) {
		key := keyOf(0)
		if got, ok := verify(key, data); ok && !bytes.HasSuffix(data, checksum(key, got)) {
			t.Fatal("accepted bytes with no checksum")
		}
		stored := append(bytes.Clone(data), checksum(key, data)...)
		stored[int(at)%len(stored)] ^= flip
		if got, ok := verify(key, stored); ok != (flip == 0) || ok && !bytes.Equal(got, data) {
			t.Fatalf("got %q, %v", got, ok)
		}
	})
}
