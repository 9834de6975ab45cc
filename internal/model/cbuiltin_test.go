package model

import (
	"bytes"
	"io/fs"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestBuiltinCIsValidAndNamesEachFunctionOnce(t *testing.T) {
	seen := map[string]bool{}
	for _, function := range BuiltinC() {
		if err := function.Validate(); err != nil {
			t.Error(err)
		}
		for _, name := range function.Names {
			if seen[name] {
				t.Errorf("%s is modelled twice", name)
			}
			seen[name] = true
		}
	}
	for _, name := range []string{"free", "close", "pthread_mutex_destroy", "dlclose", "ibv_close_device"} {
		if !seen[name] {
			t.Errorf("%s has no model", name)
		}
	}
}

func TestBuiltinCIsWhatAStrictYAMLDecoderReads(t *testing.T) {
	paths, err := fs.Glob(cTables, "ctables/*")
	if err != nil {
		t.Fatal(err)
	}
	var want []CFunction
	for _, path := range paths {
		text, err := cTables.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		decoder := yaml.NewDecoder(bytes.NewReader(text))
		decoder.KnownFields(true)
		var table []CFunction
		if err := decoder.Decode(&table); err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		for i := range table {
			table[i].library = strings.TrimSuffix(strings.TrimPrefix(path, "ctables/"), ".yaml")
		}
		want = append(want, table...)
	}
	got := BuiltinC()
	if len(got) != len(want) {
		t.Fatalf("got %d entries, want %d", len(got), len(want))
	}
	for i := range want {
		if !reflect.DeepEqual(got[i], want[i]) {
			t.Errorf("got %+v\nwant %+v", got[i], want[i])
		}
	}
}

func TestCValidateExplainsBadModels(t *testing.T) {
	for text, want := range map[string]string{
		`{releases: arg1}`:                                           "needs `names`",
		`{names: ["pool free"]}`:                                     "not a C identifier",
		`{names: [f], fails: often}`:                                 "not one of null-pointer, negative",
		`{names: [f], kind: socket}`:                                 "not one of memory",
		`{names: [f], releases: arg0}`:                               "counted from 1",
		`{names: [f], releases: result}`:                             `takes argN or "*argN"`,
		`{names: [f], acquires: arg1}`:                               `takes result or "*argN"`,
		`{names: [f], writes: [arg1, ""]}`:                           "`writes` is",
		`{names: [f], releases: arg1, on: success}`:                  "`on` needs `fails`",
		`{names: [f], fails: zero, on: failure}`:                     "`on` needs `releases`",
		`{names: [f], counted: true}`:                                "`counted` needs",
		`{names: [f], parents: [arg1]}`:                              "`parents` needs",
		`{names: [f], attaches: arg1, parents: [arg1]}`:              "its own parent",
		`{names: [f], acquires: result, size: [arg1]}`:               "`size` needs `buffers`",
		`{names: [f], acquires: result, borrows: arg1}`:              "both acquired and borrowed",
		`{names: [f], no-return: true, fails: negative}`:             "has no result",
		`{names: [f], acquires: result, contents: random}`:           "not one of zeroed",
		`{names: [f], releases: arg1, members: ["next->name", own]}`: "not a C identifier",
	} {
		var function CFunction
		if err := yaml.Unmarshal([]byte(text), &function); err != nil {
			t.Fatal(err)
		}
		if err := function.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want an error with %q", text, err, want)
		}
	}
}

func BenchmarkReadCTables(b *testing.B) {
	for b.Loop() {
		if _, err := readCTables(cTables); err != nil {
			b.Fatal(err)
		}
	}
}
