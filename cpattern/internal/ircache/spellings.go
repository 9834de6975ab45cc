package ircache

import (
	"encoding/binary"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// spellings are the texts of names. They stay on disk in small buckets, each with a Bloom filter in memory.
type spellings struct {
	stored  *cache.Record
	buckets []byte // for each, its filter and its extent
}

const (
	namesPerBucket = 32
	filterSize     = 32
	bucketSize     = filterSize + 8
)

// probes returns the bits of a filter that stand for the name. Its low bits pick the bucket.
func probes(name ir.Name) [3]byte {
	return [3]byte{byte(name >> 56), byte(name >> 48), byte(name >> 40)}
}

func spell(names []ir.Name) (buckets []byte, body cache.Body) {
	texts := make([]writer, len(names)/namesPerBucket+1)
	buckets = make([]byte, len(texts)*bucketSize)
	for _, name := range names {
		if text := name.String(); text != "" {
			i := int(uint32(name)) % len(texts)
			texts[i].text(text)
			for _, bit := range probes(name) {
				buckets[i*bucketSize+int(bit/8)] |= 1 << (bit % 8)
			}
		}
	}
	for i := range texts {
		at := body.Append(texts[i].data)
		binary.LittleEndian.PutUint64(buckets[i*bucketSize+filterSize:], uint64(at.Start)<<32|uint64(at.Size))
	}
	return buckets, body
}

func (s spellings) find(name ir.Name) (string, bool) {
	if len(s.buckets) < bucketSize {
		return "", false
	}
	bucket := s.buckets[int(uint32(name))%(len(s.buckets)/bucketSize)*bucketSize:]
	for _, bit := range probes(name) {
		if bucket[bit/8]&(1<<(bit%8)) == 0 {
			return "", false
		}
	}
	at := binary.LittleEndian.Uint64(bucket[filterSize:])
	data, _ := s.stored.Read(cache.Extent{Start: uint32(at >> 32), Size: uint32(at)})
	for r := (reader{data: data}); len(r.rest()) > 0; {
		if text := r.bytes(); ir.HashBytes(text) == name {
			return string(text), true
		}
	}
	return "", false
}
