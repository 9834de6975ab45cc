// Package lsp is the language server: it analyzes the editor's unsaved text, and shows the findings where they are typed.
package lsp

import (
	"context"
	"errors"
	"io"
	"maps"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/teardownlint/teardown/internal/check"
	"github.com/teardownlint/teardown/internal/input/project"
	"github.com/teardownlint/teardown/internal/support/cache"
)

// Options are the settings of a session.
type Options struct {
	Settings project.Settings
	Check    check.Options
	Version  string
}

// ErrNoShutdown ends a session that the client left without asking for a shutdown.
var ErrNoShutdown = errors.New("the client exited without a shutdown request")

// document is an open file.
type document struct {
	uri     uri.URI
	version int32
	text    []byte
}

type server struct {
	protocol.UnimplementedServer
	Options
	client   protocol.Client
	exit     context.CancelFunc
	analyses []*analysis // one for each language

	mutex      sync.Mutex
	documents  map[string]document // by real path
	isShutDown bool

	// reading guards what follows, and the results' sources, which are read on demand.
	reading sync.Mutex
	shown   map[*analysis]map[uri.URI][]protocol.Diagnostic
}

// Serve talks to one client until that exits.
func Serve(ctx context.Context, stream io.ReadWriteCloser, options Options) error {
	cache.Remember()
	ctx, exit := context.WithCancel(ctx)
	defer exit()
	conn := jsonrpc2.NewConn(jsonrpc2.NewStream(stream), jsonrpc2.WithCodec(codec{}))
	s := &server{
		Options: options, client: protocol.ClientDispatcher(conn), exit: exit,
		documents: map[string]document{}, shown: map[*analysis]map[uri.URI][]protocol.Diagnostic{},
	}
	s.analyses = []*analysis{newAnalysis(s, false), newAnalysis(s, true)}
	var workers sync.WaitGroup
	for _, a := range s.analyses {
		workers.Go(func() { a.work(ctx) })
		workers.Go(func() { a.watch(ctx) })
	}
	conn.Go(ctx, inOrder(ctx, protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)))
	select {
	case <-conn.Done():
	case <-ctx.Done():
	}
	exit()
	workers.Wait()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !s.isShutDown {
		return ErrNoShutdown
	}
	return nil
}

// inOrder lets only the slow requests be overtaken. The library's own handler would reorder a document's edits.
// Handlers get the session's context: that of a request is recycled, under whatever was derived from it.
func inOrder(session context.Context, handler jsonrpc2.Handler) jsonrpc2.Handler {
	return func(ctx context.Context, request *jsonrpc2.Request) (any, error) {
		switch request.Method() {
		case protocol.MethodCancelRequest:
			return nil, nil // a request is answered all the same
		case protocol.MethodTextDocumentHover, protocol.MethodTextDocumentCodeAction:
			jsonrpc2.Async(ctx)
		}
		return handler(session, request)
	}
}

// codec gives the connection the protocol's encoding of unions.
type codec struct{}

func (codec) Marshal(value any) ([]byte, error)      { return protocol.Marshal(value) }
func (codec) Unmarshal(data []byte, value any) error { return protocol.Unmarshal(data, value) }

func (s *server) Initialize(context.Context, *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "teardown", Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: protocol.Boolean(true),
			},
			HoverProvider:      protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
		},
	}, nil
}

func (s *server) Initialized(context.Context, *protocol.InitializedParams) error { return nil }

func (s *server) Shutdown(context.Context) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.isShutDown = true
	return nil
}

func (s *server) Exit(context.Context) error {
	s.exit()
	return nil
}

func (s *server) DidOpen(_ context.Context, params *protocol.DidOpenTextDocumentParams) error {
	item := params.TextDocument
	s.update(item.URI, diskChanged, func(path string) { s.documents[path] = document{item.URI, item.Version, []byte(item.Text)} })
	return nil
}

func (s *server) DidChange(_ context.Context, params *protocol.DidChangeTextDocumentParams) error {
	s.update(params.TextDocument.URI, textChanged, func(path string) {
		if open, isOpen := s.documents[path]; isOpen {
			for _, change := range params.ContentChanges {
				open.text = applyChange(open.text, change)
			}
			open.version = params.TextDocument.Version
			s.documents[path] = open
		}
	})
	return nil
}

func (s *server) DidSave(_ context.Context, params *protocol.DidSaveTextDocumentParams) error {
	s.update(params.TextDocument.URI, diskChanged, func(string) {})
	return nil
}

func (s *server) DidClose(_ context.Context, params *protocol.DidCloseTextDocumentParams) error {
	s.update(params.TextDocument.URI, textChanged, func(path string) { delete(s.documents, path) })
	return nil
}

func (s *server) DidChangeWatchedFiles(context.Context, *protocol.DidChangeWatchedFilesParams) error {
	for _, a := range s.analyses {
		a.invalidate(diskChanged)
	}
	return nil
}

// update changes the open documents, and has the analyses that read the file run again.
func (s *server) update(name uri.URI, what change, apply func(path string)) {
	path, isFile := pathOf(name)
	if !isFile {
		return
	}
	s.mutex.Lock()
	apply(path)
	s.mutex.Unlock()
	for _, a := range s.analyses {
		if a.isGo || !project.IsGo(path) { // Go reads C too, through cgo
			a.invalidate(what)
		}
	}
}

func (s *server) openDocuments() map[string]document {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return maps.Clone(s.documents)
}
