# The standard library. A promoted method goes by the type that declares it, such as net.conn.
models:

# Files
- {names: [os.File.Close], releases: receiver, repeat: fails, accepts-nil: true}
- {names: [os.Root.Close], releases: receiver}
- {names: [os.File.Name, os.Root.Name], ignores: [receiver]}
- names: [os.File.Read, os.File.ReadAt, os.File.ReadFrom, os.File.Write, os.File.WriteAt, os.File.WriteString,
    os.File.WriteTo, os.File.Stat, os.File.Truncate, os.File.Chmod, os.File.Chown,
    os.File.Fd, os.File.Readdir, os.File.Readdirnames, os.File.ReadDir]
  accepts-nil: true
- {names: [os.File.Seek, os.File.Sync], accepts-nil: true, reads: receiver}
- {names: [os.Root.FS], wraps: receiver}
- {names: [io/fs.File.Close], releases: receiver}

# Descriptors and mappings
- names: [syscall.Close, syscall.CloseHandle, syscall.Closesocket, syscall.FindClose, syscall.RegCloseKey]
  releases: arg1
  kind: descriptor
- {names: [syscall.Dup2, syscall.Dup3], revives: arg2}
- {names: [syscall.Munmap], releases: arg1, kind: mapping, repeat: fails}
- {names: [syscall.RawConn.Control, syscall.RawConn.Read, syscall.RawConn.Write], lends-to: arg1}
- {names: [runtime/cgo.Handle.Delete], releases: receiver, repeat: harmful}

# Networks
- names: [net.Conn.Close, net.PacketConn.Close, net.Listener.Close, net.conn.Close, crypto/tls.Conn.Close]
  releases: receiver
  repeat: fails
- {names: [net.TCPListener.Close, net.UnixListener.Close], releases: receiver, repeat: fails, accepts-nil: true}
- names: [net.Conn.LocalAddr, net.Conn.RemoteAddr, net.PacketConn.LocalAddr, net.Listener.Addr, net.conn.LocalAddr,
    net.conn.RemoteAddr, net.TCPListener.Addr, net.UnixListener.Addr, net.UnixListener.SetUnlinkOnClose,
    crypto/tls.Conn.LocalAddr, crypto/tls.Conn.RemoteAddr, crypto/tls.Conn.ConnectionState, crypto/tls.Conn.NetConn]
  ignores: [receiver]
- {names: [crypto/tls.Client, crypto/tls.Server, crypto/tls.NewListener, net/textproto.NewConn], wraps: arg1}
- {names: [net/http.Server.Serve, net/http.Server.ServeTLS], adopts: arg1}
- {names: [net/http.Server.Close, net/http.Server.Shutdown], releases: receiver}
- {names: [net/http.NewRequest], wraps: arg3, reads: arg3}
- {names: [net/http.NewRequestWithContext], wraps: arg4, reads: arg4, borrows: arg1}
- {names: [net/http.Request.WithContext, net/http.Request.Clone], wraps: receiver, borrows: arg1}
- {names: [net/http.MaxBytesReader], wraps: arg2}
- {names: [net/http.ReadRequest, net/http.ReadResponse, net/mail.ReadMessage], wraps: arg1}
- {names: [net/http/httputil.NewChunkedReader, net/textproto.NewWriter, net/rpc.NewClient, net/rpc/jsonrpc.NewClient, net/smtp.NewClient], wraps: arg1}
- {names: [net/textproto.Reader.DotReader], wraps: receiver}
- {names: [net/textproto.Writer.DotWriter], wraps: receiver}
- {names: [net/http/httptest.Server.Close], releases: receiver}
- {names: [net/http/httptest.Server.Client, net/http/httptest.Server.Certificate, net/http/httptest.Server.CloseClientConnections], ignores: [receiver]}
- {names: [context.WithValue, os/exec.CommandContext], borrows: arg1}
- {names: [net/rpc.Client.Close], releases: receiver, repeat: fails}
- {names: [net/smtp.Client.Close, net/textproto.Conn.Close], releases: receiver, repeat: fails}

# Databases
- names: [database/sql.DB.Close, database/sql.Stmt.Close, database/sql.Rows.Close]
  releases: receiver
- names: [database/sql.Conn.Close, database/sql.Tx.Commit, database/sql.Tx.Rollback]
  releases: receiver
  repeat: fails
- {names: [database/sql.Rows.Err, database/sql.DB.Stats, database/sql.DB.Driver], ignores: [receiver]}
- names: [database/sql.DB.Prepare, database/sql.DB.PrepareContext, database/sql.Tx.Prepare,
    database/sql.Tx.PrepareContext, database/sql.Tx.Stmt, database/sql.Tx.StmtContext, database/sql.Tx.Query,
    database/sql.Tx.QueryRow, database/sql.Conn.PrepareContext]
  wraps: receiver
# Rows are closed, and a transaction is rolled back, when their context is cancelled.
- names: [database/sql.Tx.QueryContext, database/sql.Tx.QueryRowContext, database/sql.Conn.QueryContext,
    database/sql.Conn.QueryRowContext, database/sql.Conn.BeginTx]
  wraps: receiver
  borrows: arg1
- names: [database/sql.DB.BeginTx, database/sql.DB.QueryContext, database/sql.DB.QueryRowContext,
    database/sql.Stmt.QueryContext, database/sql.Stmt.QueryRowContext]
  borrows: arg1
- {names: [database/sql.Rows.Next], advances: receiver}
- {names: [database/sql.Conn.Raw], lends-to: arg1}

# Pools
- {names: [sync.Pool.Put], releases: arg1, kind: pooled}

# Pipes
- names: [io.PipeWriter.Close, io.PipeWriter.CloseWithError, io.PipeReader.Close, io.PipeReader.CloseWithError]
  releases: receiver

# Readers, and writers that hold nothing back
- names: [bufio.NewReader, bufio.NewReaderSize, bufio.NewScanner, io.LimitReader, io.TeeReader, io.NewSectionReader,
    io.NewOffsetWriter, compress/gzip.NewReader, compress/zlib.NewReader,
    compress/zlib.NewReaderDict, compress/flate.NewReader, compress/flate.NewReaderDict, compress/bzip2.NewReader,
    compress/lzw.NewReader, archive/tar.NewReader, archive/zip.NewReader, encoding/csv.NewReader,
    encoding/json.NewDecoder, encoding/json.NewEncoder, encoding/gob.NewDecoder, encoding/gob.NewEncoder,
    encoding/xml.NewDecoder, encoding/xml.NewEncoder, encoding/hex.NewDecoder, encoding/hex.NewEncoder,
    mime/multipart.NewReader, mime/quotedprintable.NewReader, net/textproto.NewReader, encoding/ascii85.NewDecoder, log.New,
    log/slog.NewTextHandler, log/slog.NewJSONHandler, log/slog.New]
  wraps: arg1
- {names: [io.NopCloser, io/ioutil.NopCloser], wraps: arg1, shields: true}
- {names: [encoding/base64.NewDecoder, encoding/base32.NewDecoder], wraps: arg2}
- names: [bufio.Reader.Reset, compress/gzip.Reader.Reset, compress/zlib.Resetter.Reset, compress/flate.Resetter.Reset, compress/lzw.Reader.Reset]
  revives: receiver
  wraps: arg1
- names: [bufio.Scanner.Err, bufio.Scanner.Text, bufio.Reader.Buffered, bufio.Reader.Size,
    io.SectionReader.Size, encoding/json.Decoder.InputOffset, encoding/json.Decoder.Buffered]
  ignores: [receiver]
- {names: [bufio.Scanner.Scan], advances: receiver}
- {names: [bufio.Scanner.Bytes], ignores: [receiver], borrows: receiver, until: next}
# Peek is left out of the steps: the bytes that it has just shown are commonly kept over the Discard or Read that takes them.
- {names: [bufio.Reader.ReadSlice, bufio.Reader.ReadLine], advances: receiver, borrows: receiver, until: next}
- {names: [bufio.Reader.ReadString, bufio.Reader.ReadBytes], advances: receiver}
- {names: [bufio.Reader.Peek], borrows: receiver}
- {names: [mime/multipart.Reader.NextPart, mime/multipart.Reader.NextRawPart], wraps: receiver}
- {names: [archive/zip.ReadCloser.Close], releases: receiver, repeat: fails}
- {names: [compress/gzip.Reader.Close], ignores: [receiver]}

# Writers that hold data back
- names: [bufio.NewWriter, bufio.NewWriterSize, encoding/csv.NewWriter, text/tabwriter.NewWriter]
  wraps: arg1
  buffers: flush
- {names: [bufio.Writer.Reset, text/tabwriter.Writer.Init], revives: receiver, wraps: arg1, buffers: flush}
- names: [compress/gzip.NewWriter, compress/gzip.NewWriterLevel, compress/zlib.NewWriter, compress/zlib.NewWriterLevel,
    compress/zlib.NewWriterLevelDict, compress/flate.NewWriter, compress/flate.NewWriterDict, compress/lzw.NewWriter,
    archive/tar.NewWriter, archive/zip.NewWriter, mime/multipart.NewWriter, mime/quotedprintable.NewWriter,
    encoding/ascii85.NewEncoder, encoding/hex.Dumper, net/http/httputil.NewChunkedWriter]
  wraps: arg1
  buffers: close
- {names: [encoding/base64.NewEncoder, encoding/base32.NewEncoder], wraps: arg2, buffers: close}
- names: [compress/gzip.Writer.Reset, compress/zlib.Writer.Reset, compress/flate.Writer.Reset, compress/lzw.Writer.Reset]
  revives: receiver
  wraps: arg1
  buffers: close
- names: [bufio.Writer.Flush, encoding/csv.Writer.Flush, encoding/csv.Writer.WriteAll, text/tabwriter.Writer.Flush,
    compress/gzip.Writer.Flush, compress/zlib.Writer.Flush, compress/flate.Writer.Flush, archive/tar.Writer.Flush,
    archive/zip.Writer.Flush, encoding/xml.Encoder.Encode, encoding/xml.Encoder.EncodeElement, encoding/xml.Encoder.Flush,
    encoding/xml.Encoder.Close]
  flushes: receiver
- names: [compress/gzip.Writer.Close, compress/flate.Writer.Close, compress/lzw.Writer.Close, archive/tar.Writer.Close,
    mime/quotedprintable.Writer.Close]
  releases: receiver
- {names: [archive/zip.Writer.Close], releases: receiver, repeat: fails}
# Each call writes the closing boundary, or the checksum, again.
- {names: [mime/multipart.Writer.Close, compress/zlib.Writer.Close], releases: receiver, repeat: harmful}
- names: [archive/zip.Writer.Create, archive/zip.Writer.CreateHeader, mime/multipart.Writer.CreatePart,
    mime/multipart.Writer.CreateFormFile, mime/multipart.Writer.CreateFormField]
  wraps: receiver
- names: [mime/multipart.Writer.FormDataContentType, mime/multipart.Writer.Boundary, mime/multipart.Writer.SetBoundary,
    encoding/csv.Writer.Error, bufio.Writer.Buffered, bufio.Writer.Available, bufio.Writer.Size]
  ignores: [receiver]

# Buffers
- {names: [bytes.Buffer.Bytes], reads: receiver, borrows: receiver, until: next}
- {names: [bytes.Buffer.Next, bytes.Buffer.AvailableBuffer], borrows: receiver}
- names: [bytes.Buffer.String, bytes.Buffer.WriteTo, strings.Builder.String, hash.Hash.Sum,
    hash.Hash32.Sum32, hash.Hash64.Sum64]
  reads: receiver
- {names: [io.ReadAll, io/ioutil.ReadAll], reads: arg1}
- {names: [io.Copy], reads: arg2}
- names: [bytes.Trim, bytes.TrimLeft, bytes.TrimRight, bytes.TrimSpace, bytes.TrimPrefix, bytes.TrimSuffix, bytes.TrimFunc,
    bytes.TrimLeftFunc, bytes.TrimRightFunc, bytes.Cut, bytes.CutPrefix, bytes.CutSuffix, bytes.Split, bytes.SplitN,
    bytes.SplitAfter, bytes.SplitAfterN, bytes.Fields, bytes.FieldsFunc, bytes.NewReader, bytes.NewBuffer]
  borrows: arg1

# Ends of the program, the goroutine or the test
- names: [os.Exit, syscall.Exit, runtime.Goexit, log.Fatal, log.Fatalf, log.Fatalln,
    log.Panic, log.Panicf, log.Panicln, log.Logger.Fatal, log.Logger.Fatalf, log.Logger.Fatalln, log.Logger.Panic,
    log.Logger.Panicf, log.Logger.Panicln, testing.common.Fatal, testing.common.Fatalf, testing.common.FailNow,
    testing.common.Skip, testing.common.Skipf, testing.common.SkipNow, testing.TB.Fatal, testing.TB.Fatalf,
    testing.TB.FailNow, testing.TB.Skip, testing.TB.Skipf, testing.TB.SkipNow]
  no-return: true
