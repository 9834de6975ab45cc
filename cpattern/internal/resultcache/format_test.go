package resultcache

import (
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/teardownlint/teardown/cpattern/internal/link"
	"github.com/teardownlint/teardown/cpattern/internal/rules"
	"github.com/teardownlint/teardown/cpattern/internal/summary"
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

func TestEveryFieldIsKept(t *testing.T) {
	for seed := range uint64(20) {
		roundTrip(t, seed, codeSurvey)
		roundTrip(t, seed, codeFunctions)
		roundTrip(t, seed, codeRecordsOfFiles)
		var kept Function
		want := filled[rules.Outcome](seed)
		kept.Encode(&link.Function{}, want, nil, nil)
		if got := kept.Decode(); !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, want %+v", got.Result, want.Result)
		}
	}
}

func TestSummaryHashIgnoresPositions(t *testing.T) {
	var before, moved, changed Function
	outcome := filled[rules.Outcome](1)
	before.Encode(&link.Function{}, outcome, nil, nil)
	outcome.Places[0].Span.Start++
	moved.Encode(&link.Function{}, outcome, nil, nil)
	outcome.Cases = []summary.Case{{}}
	changed.Encode(&link.Function{}, outcome, nil, nil)
	if moved.SummaryHash != before.SummaryHash || changed.SummaryHash == before.SummaryHash {
		t.Errorf("hashes: %x before, %x moved, %x changed", before.SummaryHash, moved.SummaryHash, changed.SummaryHash)
	}
}

func FuzzDecode(f *testing.F) {
	var kept Function
	kept.Encode(&link.Function{}, filled[rules.Outcome](1), nil, nil)
	f.Add(kept.Outcome)
	f.Add(encode(filled[link.Survey](1), codeSurvey))
	f.Add(encode(filled[[]record](1), codeRecordsOfFiles))
	f.Fuzz(func(t *testing.T, data []byte) {
		decode(data, new(link.Survey), codeSurvey)
		decode(data, new([]record), codeRecordsOfFiles)
		decode(data, new([]Function), codeFunctions)
		var again Function
		outcome := (&Function{Outcome: data}).Decode()
		again.Encode(&link.Function{}, outcome, nil, nil)
		if !reflect.DeepEqual(again.Decode(), outcome) {
			t.Error("what was read does not survive being written")
		}
	})
}
