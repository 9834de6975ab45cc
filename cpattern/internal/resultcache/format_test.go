package resultcache

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/ir"
	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
	"github.com/teardownlint/teardown/cpattern/internal/term"
	"github.com/teardownlint/teardown/internal/finding"
)

// fill sets every exported field, so that one which the format forgets shows up as a difference.
func fill(r *rand.Rand, v reflect.Value) {
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case reflect.String:
		v.SetString("text")
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(r, v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			fill(r, v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			// A list of the record's own type is mostly left empty, so that the filling ends.
			if field := v.Field(i); field.CanSet() && (field.Type() != reflect.SliceOf(v.Type()) || r.IntN(4) == 0) {
				fill(r, field)
			}
		}
	default:
		if v.CanInt() {
			v.SetInt(int64(r.Uint64()))
		} else {
			v.SetUint(r.Uint64())
		}
	}
}

func filled[T any](seed uint64) *T {
	value := new(T)
	fill(rand.New(rand.NewPCG(seed, 0)), reflect.ValueOf(value).Elem())
	return value
}

func roundTrip[T any](t *testing.T, seed uint64, code func(*codec, *T)) {
	t.Helper()
	want, got := filled[T](seed), new(T)
	if !decode(encode(want, code), got, code) || !reflect.DeepEqual(got, want) {
		t.Fatalf("got %+v, want %+v", got, want)
	}
}

func encoded(outcome *rules.Outcome, consulted ...Consultation) *Function {
	var f Function
	f.note(new(codec), outcome)
	f.encode(new(codec), outcome, consulted)
	return &f
}

// decoded reads a function as a later run does.
func decoded(t *testing.T, f *Function, writesOf func(ir.Name) []ir.Name) *rules.Outcome {
	written, again := new(codec), new(Function)
	codeFunction(written, f, &f.extent)
	codeFunction(&codec{data: written.data, reading: true}, again, &again.extent)
	if again.Surroundings != f.Surroundings || again.SummaryHash != f.SummaryHash || !slices.Equal(again.Consulted, f.Consulted) || again.Gap != f.Gap || again.Reason != f.Reason {
		t.Errorf("got %+v, want %+v", again, f)
	}
	outcome := *again.Notes()
	outcome.Result, _ = decodeResult(f.encoded(), writesOf)
	return &outcome
}

func TestEveryFieldIsKept(t *testing.T) {
	for seed := range uint64(20) {
		roundTrip(t, seed, codeSurvey)
		roundTrip(t, seed, codeBasis)
		want := filled[rules.Outcome](seed)
		f := encoded(want, *filled[Consultation](seed))
		f.Surroundings, f.Gap, f.Reason = 7, finding.PartialFunction, "why"
		if got := decoded(t, f, nil); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got.Result, want.Result)
		}
	}
}

func TestNumbersOfEverySizeAreKept(t *testing.T) {
	var want, got []int64
	for shift := range 64 {
		want = append(want, 1<<shift, 1<<shift-1, -1<<shift, 1<<shift)
	}
	code := func(c *codec, all *[]int64) { list(c, all, number) }
	if !decode(encode(&want, code), &got, code) || !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestWritesOfACalleeAreNotRepeated(t *testing.T) {
	callee := Consultation{Dependency{Key: 7}, &summary.Result{}}
	for i := range ir.Name(1000) {
		callee.Result.Writes = append(callee.Result.Writes, 2*i)
	}
	for name, test := range map[string]struct {
		writes   []ir.Name
		isShared bool
	}{
		"the same": {callee.Result.Writes, true}, "more": {term.Unite(callee.Result.Writes, []ir.Name{5, 5001}), true}, "fewer": {callee.Result.Writes[1:], false},
	} {
		want := &rules.Outcome{Result: &summary.Result{Summary: summary.Summary{Writes: test.writes, Writers: []ir.Name{7}}}}
		f := encoded(want, callee)
		got := decoded(t, f, func(ir.Name) []ir.Name { return callee.Result.Writes })
		if size := len(f.encoded()); !reflect.DeepEqual(got, want) || (size < 100) != test.isShared || f.SummaryHash != encoded(want).SummaryHash {
			t.Errorf("%s: %d writes in %d bytes", name, len(got.Writes), size)
		}
	}
}

func TestSummaryHashIgnoresPositions(t *testing.T) {
	outcome := filled[rules.Outcome](1)
	before := encoded(outcome).SummaryHash
	outcome.Places[0].Span.Start++
	moved := encoded(outcome).SummaryHash
	outcome.Writes[0]++
	writing := encoded(outcome).SummaryHash
	outcome.Cases = []summary.Case{{}}
	if changed := encoded(outcome).SummaryHash; moved != before || writing == before || changed == writing {
		t.Errorf("hashes: %x before, %x moved, %x and %x changed", before, moved, writing, changed)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encoded(filled[rules.Outcome](1)).encoded())
	f.Add(encode(filled[link.Survey](1), codeSurvey))
	f.Fuzz(func(t *testing.T, data []byte) {
		if r := decodeRecord(data, nil); r != nil {
			r.unpacked()
		}
		decode(data, new(link.Survey), codeSurvey)
		result, _ := decodeResult(data, func(ir.Name) []ir.Name { return nil })
		if outcome := (&rules.Outcome{Result: result}); !reflect.DeepEqual(decoded(t, encoded(outcome), nil), outcome) {
			t.Error("what was read does not survive being written")
		}
	})
}
