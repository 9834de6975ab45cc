package cache

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
)

type shelved struct {
	head string
	*Record
}

func loadShelf(t *testing.T, store *Store) (*Shelf, []shelved) {
	shelf, records := LoadShelf(store, keyOf(1), func(head []byte, r *Record) shelved { return shelved{string(head), r} })
	t.Cleanup(shelf.Close)
	return shelf, records
}

// shelve adds a record whose one piece is its head, ten times.
func shelve(shelf *Shelf, head string) shelved {
	var body Body
	body.Append([]byte(strings.Repeat(head, 10)))
	return shelved{head, shelf.Add([]byte(head), body)}
}

func (s shelved) isWhole() bool {
	piece, ok := s.Read(Extent{0, uint32(10 * len(s.head))})
	return ok && string(piece) == strings.Repeat(s.head, 10)
}

func TestFlushedRecordsLeaveMemoryAndStayReadable(t *testing.T) {
	dir := t.TempDir()
	for name, store := range map[string]*Store{"no store": nil, "read-only": Open(dir).ReadOnly(), "unwritable": Open(os.DevNull), "writable": Open(t.TempDir())} {
		shelf, _ := loadShelf(t, store)
		record := shelve(shelf, "one")
		before := record.isWhole()
		shelf.Flush()
		if !before || !record.isWhole() || record.pending.Load() != nil {
			t.Errorf("%s: the record is lost, or still in memory", name)
		}
		if _, later := loadShelf(t, store); (len(later) == 1 && later[0].isWhole()) != (name == "writable") {
			t.Errorf("%s: a later run finds %d records", name, len(later))
		}
	}
}

func TestEditsDoNotPileUp(t *testing.T) {
	store := Open(t.TempDir())
	const files = 50
	for run := range 3 * files {
		shelf, records := loadShelf(t, store)
		if len(shelf.volumes) > mostSmallVolumes || len(records) > 2*files {
			t.Fatalf("run %d finds %d records in %d volumes", run, len(records), len(shelf.volumes))
		}
		var live []*Record
		for file := range files {
			head := fmt.Sprintf("file %2d, version %d", file, (run+files-1-file)/files)
			i := slices.IndexFunc(records, func(s shelved) bool { return s.head == head })
			if isEdited := run == 0 || (run-1)%files == file; isEdited {
				live = append(live, shelve(shelf, head).Record)
			} else if i < 0 || !records[i].isWhole() {
				t.Fatalf("run %d lacks %s", run, head)
			} else {
				live = append(live, records[i].Record)
			}
		}
		shelf.Commit(live)
	}
}

func TestShelfThatLacksAVolumeIsEmpty(t *testing.T) {
	store := Open(t.TempDir())
	shelf, _ := loadShelf(t, store)
	for _, head := range []string{"one", "two"} {
		shelve(shelf, head)
		shelf.Flush()
	}
	must(t, os.Remove(store.path(shelf.volumes[0].key)))
	if _, records := loadShelf(t, store); records != nil {
		t.Errorf("got %v", records)
	}
}

func TestWrongPieceMarksTheShelf(t *testing.T) {
	store := Open(t.TempDir())
	shelf, _ := loadShelf(t, store)
	shelve(shelf, "one")
	shelf.Flush()
	path := store.path(shelf.volumes[0].key)
	data, err := os.ReadFile(path)
	must(t, err)
	data[0]++
	must(t, os.WriteFile(path, data, 0o600))
	shelf, records := loadShelf(t, store)
	if shelf.Damaged() || records[0].isWhole() || !shelf.Damaged() {
		t.Error("want the damage to show when the piece is read")
	}
}
