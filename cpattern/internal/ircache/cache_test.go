package ircache

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/index"
	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/lex"
	"github.com/teardownlint/teardown/internal/support/cache"
)

func TestEditThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	defer func(was time.Duration) { settlingTime = was }(settlingTime)
	for _, settlingTime = range []time.Duration{time.Hour, 0} {
		root, dir := t.TempDir(), t.TempDir()
		path, longAgo := filepath.Join(root, "a.c"), time.Unix(1e9, 0)
		save := func(text string) {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if err := os.Chtimes(path, longAgo, longAgo); err != nil {
				t.Fatal(err)
			}
		}
		isCurrent := func() bool {
			files := index.New(nil, root, []string{"a.c"})
			c := Open(cache.Open(dir), root, files)
			record, current := c.Find("a.c", 0)
			if !current {
				record = &Record{Path: "a.c", Inputs: []Input{{Contents, "a.c", files.File("a.c", new(lex.Lexer)).Contents}}}
			}
			c.Save([]*Record{record})()
			return current
		}
		save("int a;")
		if isCurrent() || !isCurrent() {
			t.Error("want a miss, then a hit")
		}
		// With no settling time, the test itself must let the file system's clock tick.
		for before, _ := stampOf(path); ; {
			save("int b;")
			if now, ok := stampOf(path); !ok || now != before || settlingTime > 0 {
				break
			}
		}
		if isCurrent() {
			t.Error("the edit was missed")
		}
	}
}

func samplePack() []byte {
	name := ir.Intern("sample")
	body := &ir.Body{
		Code:   ir.Code{Exprs: []ir.Expr{{}, {Op: ir.OpSymbol, Value: int64(name)}, {Op: ir.OpCall, X: 1}}},
		Locals: []ir.Local{{Name: name}}, Statements: []ir.ExprID{2}, Blocks: []ir.Block{{End: 1, Exit: ir.Return}},
	}
	file := &ir.File{Path: name, Functions: []*ir.Function{{Body: body}}, Records: []ir.Record{{Fields: []ir.Field{{Name: name}}}}}
	records := []*Record{{Path: "a.c", File: file, Includes: []string{"a.h"}, Inputs: []Input{{Listing, "a.h", 1}}}}
	blobs, names := encodeFiles(records)
	return encodePack(records, blobs, names)
}

func TestPackSpellsItsNames(t *testing.T) {
	spellings := decodePack(samplePack()).spellings
	if text, _ := spellings.find(ir.Hash("sample")); text != "sample" {
		t.Errorf("got %q", text)
	}
	if text, found := spellings.find(ir.Hash("other")); found {
		t.Errorf("found %q", text)
	}
}

// FuzzReader checks that no entry makes the readers panic, or allocate far more than its size.
func FuzzReader(f *testing.F) {
	f.Add(samplePack())
	f.Fuzz(func(t *testing.T, data []byte) {
		newDigests(nil, data)
		p := decodePack(data)
		p.spellings.find(ir.Hash("sample"))
		for _, record := range p.records {
			record.allInputs()
			if file := decodeFile(record.blob); file != nil {
				for _, function := range file.Functions {
					if exprs := len(function.Load().Exprs); exprs > len(data) {
						t.Fatalf("%d expressions from %d bytes", exprs, len(data))
					}
				}
			}
		}
	})
}
