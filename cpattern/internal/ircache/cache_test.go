package ircache

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/teardownlint/teardown/cpattern/internal/expand"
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
			c := NewTree(cache.Open(dir), root, files, []string{"a.c"}).Open()
			defer c.Close()
			record, current := c.Find("a.c", 0)
			if !current {
				record = &Record{Path: "a.c"}
				c.Add(new(Encoder), record, nil, &expand.Unit{Files: []expand.Inlined{{Path: "a.c", Digest: files.File("a.c", new(lex.Lexer)).Contents}}})
			}
			c.Save([]*Record{record})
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

func TestSpellingsAreFoundOnDisk(t *testing.T) {
	var names []ir.Name
	for i := range 1000 {
		names = append(names, ir.Intern(fmt.Sprint("name", i)))
	}
	shelf, _ := cache.LoadShelf(cache.Open(t.TempDir()), cache.Key{}, decodeItem)
	defer shelf.Close()
	buckets, body := spell(names)
	s := spellings{shelf.Add(nil, body), buckets}
	shelf.Flush()
	for i := range 2000 {
		want := fmt.Sprint("name", i)
		if text, found := s.find(ir.Hash(want)); found != (i < len(names)) || found && text != want {
			t.Fatalf("%s: got %q, %v", want, text, found)
		}
	}
}

func TestRunsHoldExactlyTheUnitsInputs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var table inputTable
	for range 200 {
		unit := &expand.Unit{Files: []expand.Inlined{{Path: "a.c"}}}
		density, want := random.Float64(), map[int]bool{}
		for id := range random.IntN(200) {
			if random.Float64() < density {
				unit.Replayed = append(unit.Replayed, &index.File{ID: id})
			}
		}
		runs := table.runsOf(unit)
		for _, file := range unit.Replayed {
			want[table.byFile[file.ID]-1] = true
		}
		for range 100 {
			places := []int{random.IntN(201), random.IntN(201)}
			if slices.Sort(places); meetsAny(runs, places) != (want[places[0]] || want[places[1]]) {
				t.Fatalf("wrong about %v in %v", places, want)
			}
		}
	}
}

// FuzzReader checks that no entry makes the readers panic, or allocate far more than its size.
func FuzzReader(f *testing.F) {
	name, e := ir.Intern("sample"), new(Encoder)
	file, bulk, body := e.bulk(&ir.Draft{
		File: ir.File{Path: name, Header: true, Functions: []*ir.Function{{Symbols: []ir.Name{name}, Body: &ir.Body{
			Code:   ir.Code{Exprs: []ir.Expr{{}, {Op: ir.OpSymbol, Value: int64(name)}, {Op: ir.OpCall, X: 1}}},
			Locals: []ir.Local{{Name: name}}, Statements: []ir.ExprID{2}, Blocks: []ir.Block{{End: 1, Exit: ir.Return}},
		}}}},
		Declarations: ir.Declarations{Records: []ir.Record{{Fields: []ir.Field{{Name: name}}}}},
	})
	batch := startBatch()
	f.Add([]byte(body))
	f.Add(batch.enter([]byte{0, 1}, e.part(ir.Span{}, func() { e.head(&Record{Path: "a.c", File: file, Includes: []string{"a.h"}}, bulk) }), nil))
	f.Fuzz(func(t *testing.T, data []byte) {
		newDigests(index.New(nil, "/", nil), nil, data)
		decodeItem(data, nil)
		meetsAny(data, []int{1, 100})
		(&decoder{reader: reader{data: data}}).declarations()
		var body ir.Body
		(&decoder{reader: reader{data: data}}).body(&body)
		if exprs := len(body.Exprs); exprs > len(data) {
			t.Fatalf("%d expressions from %d bytes", exprs, len(data))
		}
	})
}
