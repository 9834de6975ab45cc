package state

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"reflect"
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"
	"pgregory.net/rapid"

	"github.com/teardownlint/teardown/internal/goengine/shape"
)

// In f, paths meet with a choice of handle in c.
const source = `package p
type T struct{ x, y *T }
func f(a, b chan int, t, u *T, flag bool) {
	c := a
	if flag { c = b }
	close(c)
}`

type deaf struct{}

func (deaf) Loaded(*Term)      {}
func (deaf) Stored(_, _ *Term) {}
func (deaf) Escaped(*Term)     {}
func (deaf) Failed(*Term)      {}

// starter returns a function that gives a new state on entry to f.
func starter(t *testing.T) func() *State {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, _, err := ssautil.BuildPackage(&types.Config{}, fset, types.NewPackage("p", ""), []*ast.File{file}, 0)
	if err != nil {
		t.Fatal(err)
	}
	return func() *State {
		s := New(shape.NewPackage(pkg, nil, nil), pkg.Func("f"), DefaultBounds, deaf{})
		s.Now.Frame, s.Now.Block = s.Push(s.Function, s.Parameters, nil), s.Function.Blocks[0]
		return s
	}
}

func closeHandle(s *State, t *Term) {
	closed := &Closing{Term: t, Pos: 1}
	s.ChangeLife(t).Closed, s.Now.Closings = closed, Appended(s.Now.Closings, closed)
}

// picture is a deep copy of all that a path knows of some terms.
type picture struct {
	Facts []Facts
	Lives []Lifecycle
	Slots []*Term
	Path  Path
}

func take(s *State, terms []*Term) picture {
	p := picture{Slots: slices.Clone(s.Now.Frame.slots), Path: s.Now}
	p.Path.Closings, p.Path.Assumed = slices.Clone(s.Now.Closings), slices.Clone(s.Now.Assumed)
	for _, t := range terms {
		life := *t.Life
		life.Keeps = slices.Clone(life.Keeps)
		p.Facts, p.Lives = append(p.Facts, t.Facts), append(p.Lives, life)
	}
	return p
}

// equal compares terms by identity.
func (p picture) equal(q picture) bool {
	return slices.Equal(p.Facts, q.Facts) && slices.Equal(p.Slots, q.Slots) && reflect.DeepEqual(p.Path, q.Path) &&
		slices.EqualFunc(p.Lives, q.Lives, func(a, b Lifecycle) bool { return slices.Equal(a.Keeps, b.Keeps) && reflect.DeepEqual(a, b) })
}

func TestTryRestoresEverything(t *testing.T) {
	start := starter(t)
	rapid.Check(t, func(t *rapid.T) {
		s := start()
		terms := slices.Clone(s.Parameters)
		pick := func() *Term { return terms[rapid.IntRange(0, len(terms)-1).Draw(t, "term")] }
		fields, _ := shape.StructAt(s.Parameters[2].Type)
		var act func(depth int)
		act = func(depth int) {
			for range rapid.IntRange(1, 8).Draw(t, "count") {
				switch rapid.IntRange(0, 11).Draw(t, "action") {
				case 0:
					terms = append(terms, s.Member(pick(), rapid.SampledFrom([]string{"x", "y"}).Draw(t, "field")))
				case 1:
					terms = append(terms, s.Load(pick()))
				case 2:
					s.Store(pick(), pick())
				case 3:
					s.Escape(pick())
				case 4:
					s.Keep(pick(), pick())
				case 5:
					s.GiveAway(pick())
				case 6:
					s.CopyStruct(s.Parameters[2], s.Parameters[3], fields)
				case 7:
					condition := s.Compare(pick(), s.Constant(0))
					terms = append(terms, condition)
					s.Assume(condition, rapid.Bool().Draw(t, "value"))
				case 8:
					closeHandle(s, pick())
				case 9:
					s.Bind(s.Now.Frame, s.Function.Params[0], pick())
				default:
					if depth < 3 {
						known := terms
						before := take(s, known)
						s.Try(func() { act(depth + 1) })
						if !before.equal(take(s, known)) {
							t.Fatal("Try left a change behind")
						}
						terms = known
					}
				}
			}
		}
		act(0)
	})
}

func TestAssumedConditionsHold(t *testing.T) {
	start := starter(t)
	rapid.Check(t, func(t *rapid.T) {
		s := start()
		// The values that the parameters really have.
		values := rapid.SliceOfN(rapid.Int64Range(0, 2), 3, 3).Draw(t, "values")
		for range 8 {
			i, j := rapid.IntRange(0, 2).Draw(t, "i"), rapid.IntRange(0, 5).Draw(t, "j")
			other, real := s.Constant(int64(j-3)), values[i] == int64(j-3)
			if j < 3 {
				other, real = s.Parameters[j], values[i] == values[j]
			}
			condition := s.Binary(token.NEQ, s.Parameters[i], other)
			if _, known := Truth(condition); !known {
				s.Assume(condition, !real)
			}
			if value, known := Truth(condition); !known || value == real {
				t.Fatalf("%d != %d: got %v, known %v", i, j, value, known)
			}
		}
	})
}

func TestUnknownCodeForgetsFieldsButNotReleases(t *testing.T) {
	s := starter(t)()
	holder, handle := s.Parameters[2], s.Parameters[0]
	field := s.Member(holder, "x")
	s.Store(field, handle)
	closeHandle(s, handle)
	if s.Load(field) != handle {
		t.Fatal("a load does not give what was stored")
	}
	s.Escape(holder)
	if value := s.Load(field); value == handle || !value.Stale {
		t.Error("the field is still known")
	}
	if !handle.Life.Closed.Certain() || !s.Reaches(holder, handle) {
		t.Error("the handle is no longer closed, or no longer held")
	}
}

// meeting returns the block of f where its paths meet, and the variable there.
func meeting(s *State) (*ssa.BasicBlock, *ssa.Phi) {
	at := slices.IndexFunc(s.Function.Blocks, func(block *ssa.BasicBlock) bool { return len(block.Preds) > 1 })
	return s.Function.Blocks[at], s.Function.Blocks[at].Instrs[0].(*ssa.Phi)
}

func TestPathsMeetOnlyIfTheirHandlesAgree(t *testing.T) {
	start := starter(t)
	type handles struct {
		Held   int
		Closed [2]bool
	}
	rapid.Check(t, func(t *rapid.T) {
		s := start()
		block, variable := meeting(s)
		seen := map[handles]bool{}
		for range 10 {
			h := handles{rapid.IntRange(0, 1).Draw(t, "held"), [2]bool{rapid.Bool().Draw(t, "a"), rapid.Bool().Draw(t, "b")}}
			s.Try(func() {
				for i, closed := range h.Closed {
					if closed {
						closeHandle(s, s.Parameters[i])
					}
				}
				s.Bind(s.Now.Frame, variable, s.Parameters[h.Held])
				if isNew := s.IsNewAtBlock(s.Now.Frame, block, false); isNew == seen[h] {
					t.Fatalf("%+v: new is %v after %v", h, isNew, seen)
				}
			})
			seen[h] = true
		}
	})
}

func TestTooManyStatesAreCounted(t *testing.T) {
	s := starter(t)()
	s.Bounds.States = 1
	block, _ := meeting(s)
	if !s.IsNewAtBlock(s.Now.Frame, block, false) || s.IsNewAtBlock(s.Now.Frame, block, false) || s.Truncated {
		t.Fatal("the same state twice is no truncation")
	}
	closeHandle(s, s.Parameters[0])
	if s.IsNewAtBlock(s.Now.Frame, block, false) || !s.Truncated {
		t.Error("a second state got in, or was cut silently")
	}
}
