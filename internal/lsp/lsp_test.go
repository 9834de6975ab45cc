package lsp

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/input/project"
)

// editor is a client with a project of its own.
type editor struct {
	protocol.UnimplementedClient
	*testing.T
	server    protocol.Server
	root      string
	version   int32
	published chan *protocol.PublishDiagnosticsParams
	messages  chan string
}

func (e *editor) PublishDiagnostics(_ context.Context, params *protocol.PublishDiagnosticsParams) error {
	e.published <- params
	return nil
}

func (e *editor) ShowMessage(_ context.Context, params *protocol.ShowMessageParams) error {
	e.messages <- params.Message
	return nil
}

func (e *editor) LogMessage(context.Context, *protocol.LogMessageParams) error { return nil }

func newEditor(t *testing.T, files map[string]string) *editor {
	e := &editor{T: t, root: project.Real(t.TempDir()), published: make(chan *protocol.PublishDiagnosticsParams, 1000), messages: make(chan string, 100)}
	e.write(".teardown.yml", "")
	for name, text := range files {
		e.write(name, text)
	}
	ours, theirs := net.Pipe()
	served := make(chan error, 1)
	options := Options{Check: check.Options{C: true, Go: true, Jobs: 2, CacheDir: t.TempDir()}}
	go func() { served <- Serve(context.Background(), theirs, options) }()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(ours), jsonrpc2.WithCodec(codec{}))
	conn.Go(context.Background(), protocol.ClientHandler(e, jsonrpc2.MethodNotFoundHandler))
	e.server = protocol.ServerDispatcher(conn)
	_, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{})
	e.must(err)
	t.Cleanup(func() {
		e.must(e.server.Shutdown(context.Background()))
		e.must(e.server.Exit(context.Background()))
		e.must(<-served)
		_ = ours.Close()
	})
	return e
}

func (e *editor) must(err error) {
	if e.Helper(); err != nil {
		e.Fatal(err)
	}
}

func (e *editor) write(name, text string) {
	e.must(os.WriteFile(filepath.Join(e.root, name), []byte(text), 0o600))
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.root, name))}
}

func (e *editor) open(name, text string) {
	e.must(e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: protocol.TextDocumentItem{URI: e.id(name).URI, Text: text}}))
}

func (e *editor) edit(name, text string) {
	e.version++
	e.must(e.server.DidChange(e.Context(), &protocol.DidChangeTextDocumentParams{
		TextDocument:   protocol.VersionedTextDocumentIdentifier{TextDocumentIdentifier: e.id(name), Version: e.version},
		ContentChanges: []protocol.TextDocumentContentChangeEvent{&protocol.TextDocumentContentChangeWholeDocument{Text: text}},
	}))
}

// patience only ends a test that would hang.
const patience = 3 * time.Minute

// await returns a file's diagnostics once there are so many.
func (e *editor) await(name string, count int) []protocol.Diagnostic {
	e.Helper()
	for {
		select {
		case params := <-e.published:
			if params.URI == e.id(name).URI && len(params.Diagnostics) == count {
				return params.Diagnostics
			}
		case <-time.After(patience):
			e.Fatalf("%s never had %d diagnostics", name, count)
		}
	}
}

const (
	forget = "struct cache { char *data; };\nvoid forget(struct cache *c) {\n\tc->data = 0;\n}\n"
	closer = "struct cache { char *data; };\nvoid forget(struct cache *c);\nvoid stop(struct cache *c) {\n\tfree(c->data);\n\tforget(c);\n\t/* 😀 */ free(c->data);\n}\n"
)

func TestAnUnsavedEditShowsInAnotherFile(t *testing.T) {
	e := newEditor(t, map[string]string{"forget.c": forget, "stop.c": closer})
	e.open("forget.c", forget)
	e.await("forget.c", 0)
	for cut := range len(forget) { // half typed, and faster than it is analyzed
		e.edit("forget.c", forget[:cut])
	}
	e.edit("forget.c", strings.Replace(forget, "c->data = 0;", "", 1))
	got := e.await("stop.c", 1)[0]
	if want := (protocol.Position{Line: 5, Character: 10}); got.Range.Start != want || got.RelatedInformation[0].Location.Range.Start.Line != 3 {
		t.Errorf("got %+v, want it at %v with its cause on the fourth line", got, want)
	}
	e.must(e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("forget.c")}))
	e.await("stop.c", 0)
}

func TestChangesOnDiskAreFollowed(t *testing.T) {
	e := newEditor(t, map[string]string{"forget.c": forget, "stop.c": closer})
	e.open("stop.c", closer)
	e.await("stop.c", 0)
	e.write("forget.c", strings.Replace(forget, "c->data = 0;", "", 1))
	e.await("stop.c", 1)
	e.write(".teardown.yml", "rule: {}")
	select {
	case message := <-e.messages:
		if !strings.Contains(message, `did you mean "rules"`) {
			t.Errorf("got %q", message)
		}
	case <-time.After(patience):
		t.Fatal("a broken config was not shown")
	}
	e.write(".teardown.yml", "rules: {c-double-release: note}")
	for e.await("stop.c", 1)[0].Severity != protocol.DiagnosticSeverityInformation {
	}
}

func TestActionsAndHoverInAFileThatWasNeverSaved(t *testing.T) {
	const text = "void drop(char *p) { free(p); }\nvoid twice(char *p) {\n\tdrop(p);\n\tdrop(p);\n}\n"
	e := newEditor(t, nil)
	e.open("new.c", text)
	at := e.await("new.c", 1)[0].Range
	actions, err := e.server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: e.id("new.c"), Range: at})
	if err != nil || len(actions) != 1 {
		t.Fatalf("got %v, %v", actions, err)
	}
	edit := actions[0].(*protocol.CodeAction).Edit.Changes[e.id("new.c").URI][0]
	e.edit("new.c", string(applyChange([]byte(text), &protocol.TextDocumentContentChangePartial{Range: edit.Range, Text: edit.NewText})))
	e.await("new.c", 0)

	for position, want := range map[protocol.Position]string{{Line: 2, Character: 2}: "It releases `p`.", {Line: 2, Character: 6}: ""} {
		hover, err := e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: protocol.TextDocumentPositionParams{TextDocument: e.id("new.c"), Position: position}})
		got := ""
		if hover != nil && hover.Contents != nil {
			got = hover.Contents.(*protocol.MarkupContent).Value
		}
		if err != nil || !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("at %v: got %q, %v; want %q", position, got, err, want)
		}
	}
}
