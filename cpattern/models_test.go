package cpattern_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/teardownlint/teardown/cpattern"
)

const modelPrelude = "struct r { char *name; int n; struct r *inner; };\nint f(struct r *p, struct r *q, char *s, long h, int fd) {\n"

// Each case is a function body, and a model of `m` that it is analyzed with: once without the key, and once with it.
var modelKeys = []struct {
	others, key, body string
	without, with     string // the rule that is reported, if any
}{
	{"", "releases: arg1", "m(p); m(p);", "", "c-double-release"},
	{"", `releases: "*arg1"`, "q = p; m(&p); return q->n;", "", "c-use-after-release"},
	{"releases: arg1", "members: [name]", "s = p->name; m(p); puts(s);", "", "c-use-after-release"},
	{"releases: arg1", "members: [name]", "s = p->name; p->name = 0; m(p); puts(s);", "", ""},
	{"releases: arg1", "members: [name]", "s = p->name; hold(p); m(p); puts(s);", "", ""},
	{"releases: arg1, fails: negative, on: success", "members: [name]", "s = p->name; if (m(p) < 0) puts(s);", "", ""},
	{"destroys: arg1", "members: [name]", "s = p->name; m(p); puts(s);", "", "c-use-after-release"},
	{"destroys: arg1", "members: [name]", "free(p->name); m(p);", "", "c-double-release"},
	{"releases: arg1", "counted: true", "m(p); return p->n;", "c-use-after-release", ""},
	{"releases: arg1", "accepts-null: true", "p = 0; if (fd) goto out; return 0; out: m(p);", "c-close-after-failed-init", ""},
	{"destroys: arg1", "accepts-null: true", "p = 0; if (fd) goto out; return 0; out: m(p);", "c-close-after-failed-init", ""},
	{"releases: arg1, fails: negative", "on: success", "if (m(p) < 0) return p->n;", "c-use-after-release", ""},
	{"keeps: [arg1], fails: negative", "on: success", "free(p->name); if (m(p) < 0) puts(p->name);", "", "c-use-after-release"},
	{"kind: lock", "destroys: arg1", "m(p); m(p);", "", "c-double-release"},
	{"destroys: arg1", "once: true", "m(p); m(p);", "", "c-double-release"},
	{"destroys: arg1", "lingers: true", "m(p); free(p);", "", "c-release-order"},
	{"destroys: arg1", "lingers: true", "m(p); run(); free(p);", "", ""},
	{`acquires: "*arg1", fails: nonzero`, "leaves-unset: true", "char *u; if (m(&u)) free(u);", "", "c-close-after-failed-init"},
	{"writes: [arg1]", `reuses: "*arg1"`, "free(p); m(&p);", "", "c-use-after-release"},
	{"fails: null-pointer", "allocates-without: arg1", "char *u = m(0); if (!u) fclose(u);", "", "c-close-after-failed-init"},
	{"borrows: arg1, writes: [arg2]", `borrower: "*arg2"`, "char *u; m(p, &u); free(p); *u = 0;", "", "c-use-after-release"},
	{"fails: negative", "no-return: true, on: success", "free(p); if (m() < 0) return; free(p);", "c-double-release", ""},
	{"format: arg1", "prints: true", `free(p); if (m("text") < 0) free(p);`, "c-double-release", ""},
	{"", "measures: true", `free(p); if (m() < 0) free(p);`, "c-double-release", ""},
	{"", "fails: never", `free(p); if (m()) free(p);`, "c-double-release", ""},
	{"releases: arg1, fails: zero", "on: success", "if (m(p) != 1) free(p);", "c-double-release", ""},
	{"", "kind: descriptor", "close(fd); m(fd);", "", "c-use-after-release"},
	{"", "kind: memory", "free((void *)h); m(h);", "", "c-use-after-release"},
	{"", `acquires: "*arg1"`, "free(p); m(&p); return p->n;", "c-use-after-release", ""},
	{`acquires: "*arg1"`, "fails: negative", "p = 0; if (m(&p) < 0) goto out; return 0; out: fclose(p);", "", "c-close-after-failed-init"},
	{"acquires: result", "contents: uninitialized", "p = m(); if (fd) goto out; return 0; out: free(p->name);", "", "c-close-after-failed-init"},
	{"acquires: result", "parents: [arg1]", "q = m(p); free(p); free(q);", "", "c-release-order"},
	{"", "attaches: arg1, parents: [arg2]", "m(q, p); free(p); free(q);", "", "c-release-order"},
	{"", "detaches: arg1", "q = ibv_alloc_pd(p); m(q); ibv_close_device(p); ibv_dealloc_pd(q);", "c-release-order", ""},
	{"kind: lock", "initializes: arg1", "pthread_mutex_destroy(p); m(p); pthread_mutex_lock(p);", "c-use-after-release", ""},
	{"", "borrows: arg1", "s = m(p); free(p); return *s;", "", "c-use-after-release"},
	{"", "retains: arg1", "m(p); free(p); return p->n;", "c-use-after-release", ""},
	{"", "keeps: [arg1]", "free(p->name); m(p); puts(p->name);", "c-use-after-release", ""},
	{"", "writes: [arg1]", "free(p->name); m(p); puts(p->name);", "c-use-after-release", ""},
	{"", "ignores: [arg1]", "free(p); m(p);", "c-use-after-release", ""},
	{"", "format: arg1", `free(p); m("%p", p);`, "c-use-after-release", ""},
	{"", "buffers: [arg1], size: [arg2]", "m(p, sizeof(p));", "", "c-sizeof-mismatch"},
	{"", "no-return: true", "free(p); m(); free(p);", "c-double-release", ""},
	{"", "ends-library: true", "p = m_new(); m_free(p); }\nint app_fini(struct r *p) { m(); m_free(p);", "", "c-destructor-order"},
	{"", "at-exit: arg1", "m(late); m(early); }\nchar *g; void early(void) { free(g); }\nint late(void) { puts(g);", "", "c-destructor-order"},
}

func TestEveryKeyOfAModelHasItsEffect(t *testing.T) {
	var tried []string
	for _, c := range modelKeys {
		tried = append(tried, c.key)
		for keys, want := range map[string]string{c.others: c.without, strings.TrimPrefix(c.others+", "+c.key, ", "): c.with} {
			options := project(t, modelPrelude+c.body+"\nreturn 0; }\n")
			if err := yaml.Unmarshal([]byte("[{names: [m], "+keys+"}]"), &options.Models); err != nil {
				t.Fatal(err)
			}
			var got []string
			for _, f := range confident(t, options) {
				got = append(got, f.Rule)
			}
			if strings.Join(got, " ") != want {
				t.Errorf("{%s} on %q: got %v, want %q", keys, c.body, got, want)
			}
		}
	}
	for field := range reflect.TypeFor[cpattern.Model]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		if key != "names" && !slices.ContainsFunc(tried, func(keys string) bool { return strings.Contains(keys, key+":") }) {
			t.Errorf("no case tries `%s`", key)
		}
	}
}
