# The writers behave as those of the standard library.
modules: [github.com/klauspost/compress]
models:
- names: [/zstd.NewReader, /gzip.NewReader, /zlib.NewReader, /flate.NewReader, /s2.NewReader, /snappy.NewReader, /zip.NewReader]
  wraps: arg1
- {names: [/zstd.Decoder.Close], releases: receiver}
- {names: [/zstd.Decoder.IOReadCloser], wraps: receiver}
- names: [/zstd.Decoder.Reset, /gzip.Reader.Reset, /zlib.Resetter.Reset, /flate.Resetter.Reset, /s2.Reader.Reset]
  revives: receiver
  wraps: arg1
- {names: [/gzip.Reader.Close], ignores: [receiver]}
- names: [/zstd.NewWriter, /gzip.NewWriter, /gzip.NewWriterLevel, /zlib.NewWriter, /zlib.NewWriterLevel, /flate.NewWriter, /zip.NewWriter]
  wraps: arg1
  buffers: close
- {names: [/s2.NewWriter, /snappy.NewBufferedWriter], wraps: arg1, buffers: flush}
- names: [/zstd.Encoder.Reset, /zstd.Encoder.ResetContentSize, /gzip.Writer.Reset, /zlib.Writer.Reset, /flate.Writer.Reset]
  revives: receiver
  wraps: arg1
  buffers: close
- {names: [/s2.Writer.Reset], revives: receiver, wraps: arg1, buffers: flush}
- names: [/zstd.Encoder.Flush, /gzip.Writer.Flush, /zlib.Writer.Flush, /flate.Writer.Flush, /s2.Writer.Flush, /zip.Writer.Flush]
  flushes: receiver
- {names: [/zstd.Encoder.Close, /gzip.Writer.Close, /zlib.Writer.Close, /flate.Writer.Close, /s2.Writer.Close, /s2.Writer.CloseIndex], releases: receiver}
- {names: [/zip.Writer.Close], releases: receiver, repeat: fails}
- {names: [/zip.Writer.Create, /zip.Writer.CreateHeader], wraps: receiver}
# These work on whole slices, and leave the stream alone.
- {names: [/zstd.Encoder.EncodeAll, /zstd.Encoder.MaxEncodedSize], ignores: [receiver]}
# These only use their receiver.
- names: [/zstd.Decoder.Read, /zstd.Decoder.WriteTo, /zstd.Decoder.DecodeAll, /zstd.Encoder.Write, /zstd.Encoder.ReadFrom,
    /gzip.Reader.Read, /gzip.Writer.Write, /zlib.Writer.Write, /flate.Writer.Write, /s2.Reader.Read, /s2.Writer.Write,
    /s2.Writer.ReadFrom]
