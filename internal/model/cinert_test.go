package model

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"
)

func TestInertNamesTheKeyThatDoesNothing(t *testing.T) {
	for keys, want := range map[string]string{
		`releases: arg1, counted: true, accepts-null: true`:    "",
		`destroys: arg1, members: [name], ignores: [arg2]`:     "",
		`releases: arg1, no-return: true`:                      "",
		`destroys: arg1, counted: true`:                        "counted",
		`releases: arg1, counted: true, members: [name]`:       "members",
		`releases: arg1, kind: descriptor, accepts-null: true`: "accepts-null",
		`acquires: result, kind: descriptor, contents: zeroed`: "contents",
		`releases: arg1, retains: arg1`:                        "retains",
		`initializes: arg1, parents: [arg1]`:                   "parents",
		`releases: arg1, ignores: [arg1]`:                      "ignores",
		`acquires: "*arg1", buffers: ["*arg1"], size: [arg2]`:  "buffers",
		`writes: [arg65]`:                                      "writes",
		`no-return: true, at-exit: arg1`:                       "at-exit",
	} {
		var f CFunction
		if err := yaml.Unmarshal([]byte("{names: [f], "+keys+"}"), &f); err != nil {
			t.Fatal(err)
		}
		if err := f.Validate(); err != nil {
			t.Errorf("%s: %v", keys, err)
		}
		if got := f.Inert(); want == "" && len(got) > 0 || want != "" && (len(got) != 1 || !strings.HasPrefix(got[0], "`"+want+"`")) {
			t.Errorf("%s: got %q, want a sentence on %q", keys, got, want)
		}
	}
}
