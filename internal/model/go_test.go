package model

import (
	"go/types"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestGoFunctionValidate(t *testing.T) {
	for want, function := range map[string]GoFunction{
		"names is empty":    {},
		"is not a name":     {Names: []string{"Close"}},
		"is not an operand": {Names: []string{"a.F"}, Releases: "result"},
		"kind is":           {Names: []string{"a.F"}, Releases: "arg1", Kind: Lock},
		"repeat is":         {Names: []string{"a.F"}, Releases: "arg1", Repeat: "bad"},
		"need releases":     {Names: []string{"a.F"}, Repeat: RepeatFails},
		"until is":          {Names: []string{"a.F"}, Borrows: "arg1", Until: "later"},
		"needs borrows":     {Names: []string{"a.F"}, Until: UntilNext},
		"names a callback":  {Names: []string{"(*a.T).M"}, LendsTo: Receiver},
		"needs wraps":       {Names: []string{"(*a.T).M"}, Buffers: UntilClose},
	} {
		if err := function.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", function, err, want)
		}
	}
}

// splitGoName returns the package of a name, and the one or two identifiers after it.
func splitGoName(name string) (string, []string) {
	slash := strings.LastIndexByte(name, '/') + 1
	parts := strings.Split(name[slash:], ".")
	return name[:slash] + parts[0], parts[1:]
}

func TestBuiltinGoMatchesTheLibrary(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the table names functions of Linux")
	}
	onlyOnWindows := func(name string) bool {
		return strings.Contains(name, "/windows.") || slices.Contains([]string{"syscall.CloseHandle", "syscall.Closesocket", "syscall.FindClose", "syscall.RegCloseKey", "syscall.CreateFile"}, name)
	}
	// The integration tests have the other libraries.
	standard := slices.DeleteFunc(slices.Clone(BuiltinGo()), func(function GoFunction) bool { return function.Library != "" })
	var acquirers GoFunction
	for name := range GoAcquirers() {
		hasRow := slices.ContainsFunc(standard, func(function GoFunction) bool { return slices.Contains(function.Names, name) })
		if !hasRow && !strings.HasSuffix(name, ".Kqueue") { // which the BSDs have
			acquirers.Names = append(acquirers.Names, name)
		}
	}
	standard = append(standard, acquirers)
	var paths []string
	for _, function := range standard {
		for _, name := range slices.DeleteFunc(slices.Clone(function.Names), onlyOnWindows) {
			path, _ := splitGoName(name)
			paths = append(paths, path)
		}
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, paths...)
	if err != nil {
		t.Fatal(err)
	}
	scopes := map[string]*types.Package{}
	for _, pkg := range loaded {
		scopes[pkg.PkgPath] = pkg.Types
	}
	seen := map[string]bool{}
	for _, function := range standard {
		for _, name := range slices.DeleteFunc(slices.Clone(function.Names), onlyOnWindows) {
			if seen[name] {
				t.Errorf("%s has two rows", name)
			}
			seen[name] = true
			path, identifiers := splitGoName(name)
			object, depth := scopes[path].Scope().Lookup(identifiers[0]), []int{0}
			if object != nil && len(identifiers) == 2 {
				object, depth, _ = types.LookupFieldOrMethod(object.Type(), true, scopes[path], identifiers[1])
			}
			declared, ok := object.(*types.Func)
			if !ok && name == "syscall.Dup2" { // the newer architectures lack it
				continue
			}
			if !ok || len(depth) != 1 {
				t.Errorf("%s is not declared", name)
				continue
			}
			for _, operand := range []Operand{function.Releases, function.Wraps, function.Reads, function.Adopts, function.Borrows, function.Advances, function.LendsTo} {
				i, _, isArgument := operand.Argument()
				if isArgument && i >= declared.Signature().Params().Len() || operand == Receiver && declared.Signature().Recv() == nil {
					t.Errorf("%s has no %s", name, operand)
				}
			}
		}
	}
}

func TestGoFunctionInert(t *testing.T) {
	function, method := []string{"example.com/a.F"}, []string{"(*example.com/a.T).M"}
	for want, model := range map[string]GoFunction{
		"`releases` has":           {Names: method, Releases: Receiver, NoReturn: true},
		"`releases: receiver` has": {Names: function, Releases: Receiver},
		"`accepts-nil` has":        {Names: function, AcceptsNil: true},
		"`repeat` has":             {Names: function, Releases: "arg1", Kind: Pooled, Repeat: RepeatHarmless},
		"`adopts` has":             {Names: method, Adopts: Receiver},
		"`flushes` has":            {Names: method, Flushes: Receiver, Ignores: []Operand{Receiver}},
		"`ignores: arg1` has":      {Names: function, Releases: "arg1", Ignores: []Operand{"arg1", "arg2"}},
	} {
		if got := model.Inert(); len(got) != 1 || !strings.HasPrefix(got[0], want) {
			t.Errorf("%+v: got %q, want one note that starts with %q", model, got, want)
		}
	}
	for _, model := range BuiltinGo() {
		if err := model.Validate(); err != nil {
			t.Error(err)
		}
		if got := model.Inert(); got != nil {
			t.Errorf("%s: %q", model.Names[0], got)
		}
	}
}

func TestLibrariesGoByAnyMajorVersion(t *testing.T) {
	for name, want := range map[string]string{
		"github.com/jackc/pgx/v5.Conn.Close":         "github.com/jackc/pgx.Conn.Close",
		"github.com/jackc/pgx/v4/pgxpool.Pool.Close": "github.com/jackc/pgx/pgxpool.Pool.Close",
		"github.com/valyala/fasthttp.ReleaseURI":     "github.com/valyala/fasthttp.ReleaseURI",
		"example.com/v2ray.Close":                    "example.com/v2ray.Close",
	} {
		if got := Unversioned(name); got != want {
			t.Errorf("Unversioned(%q) = %q", name, got)
		}
	}
	for path, want := range map[string]string{
		"github.com/jackc/pgx/v5/pgxpool": "github.com/jackc/pgx", "go.etcd.io/bbolt_test": "go.etcd.io/bbolt", "github.com/jackc/pgxlisten": "",
	} {
		if got := GoLibraryOf(path); got != want {
			t.Errorf("GoLibraryOf(%q) = %q", path, got)
		}
	}
}
