package cache

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Addresses say where some records lie, so that a later run can read a few without loading their shelf.
type Addresses struct {
	Volumes []Key
	Packed  []byte // an address for each record
}

type address struct {
	Volume, Offset, Size, HeadAt, HeadSize uint32
	HeadSum                                uint64
}

var addressSize = binary.Size(address{})

// AddressesOf fails if a record is not in the store.
func AddressesOf(records []*Record) (all Addresses, ok bool) {
	all.Packed = make([]byte, 0, len(records)*addressSize)
	numbers := map[*volume]int{}
	for _, r := range records {
		if r == nil || !r.volume.stored {
			return Addresses{}, false
		}
		number, known := numbers[r.volume]
		if !known {
			number, numbers[r.volume], all.Volumes = len(all.Volumes), len(all.Volumes), append(all.Volumes, r.volume.key)
		}
		for _, n := range [...]int64{int64(number), r.offset, r.size, r.headAt, int64(r.headSize)} {
			all.Packed = binary.LittleEndian.AppendUint32(all.Packed, uint32(n))
		}
		all.Packed = binary.LittleEndian.AppendUint64(all.Packed, r.headSum)
	}
	return all, true
}

// Len returns the number of records.
func (a Addresses) Len() int { return len(a.Packed) / addressSize }

// EmptyShelf returns one to Pick records for. What is added to it is not kept.
func EmptyShelf(store *Store) *Shelf { return &Shelf{store: store, filling: newVolume()} }

// Pick returns one of the records, with its head. If that is lost, the head is empty and the shelf is Damaged.
func (s *Shelf) Pick(from Addresses, index int) (head []byte, r *Record) {
	var at address
	_, _ = binary.Decode(from.Packed[index*addressSize:], binary.LittleEndian, &at) // the store has checked the whole entry
	r = &Record{volume: s.volumeOf(from.Volumes[at.Volume]), offset: int64(at.Offset), size: int64(at.Size)}
	head = make([]byte, at.HeadSize)
	if _, err := r.volume.file.ReadAt(head, int64(at.HeadAt)); err != nil || xxhash.Sum64(head) != at.HeadSum {
		r.volume.damaged.Store(true)
		return nil, r
	}
	return head, r
}

func (s *Shelf) volumeOf(key Key) *volume {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if i := slices.IndexFunc(s.used, func(v *volume) bool { return v.key == key }); i >= 0 {
		return s.used[i]
	}
	v := &volume{key: key, stored: true, file: s.store.open(key)}
	s.used = append(s.used, v)
	return v
}
