# zlib. deflateEnd and inflateEnd check their stream, so a second call, or one on a zeroed
# stream, only returns an error; counters such as total_out stay readable afterwards.
- {names: [deflateInit, deflateInit2, deflateInit_, deflateInit2_, inflateInit, inflateInit2, inflateInit_, inflateInit2_, deflateReset, inflateReset,
    deflateEnd, inflateEnd], fails: nonzero, writes: [arg1]}
- {names: [deflate, inflate], fails: negative, writes: [arg1]}
- {names: [compress, compress2, uncompress], fails: nonzero, writes: [arg1, arg2]}
- {names: [crc32, adler32], buffers: [arg2], size: [arg3]}

- {names: [gzopen, gzopen64], kind: stream, acquires: result, fails: null-pointer}
- {names: [gzdopen], kind: stream, acquires: result, fails: null-pointer, keeps: [arg1], on: success}
- {names: [gzclose, gzclose_r, gzclose_w], kind: stream, releases: arg1, fails: nonzero, accepts-null: true}
- {names: [gzread], kind: stream, fails: negative, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [gzwrite], kind: stream, buffers: [arg2], size: [arg3]}
- {names: [gzgets], kind: stream, fails: null-pointer, borrows: arg2, writes: [arg2], buffers: [arg2], size: [arg3]}
- {names: [gzprintf], kind: stream, format: arg2}
- {names: [gzerror], kind: stream, borrows: arg1, writes: [arg2]}
- {names: [gzputs, gzputc, gzgetc, gzflush, gzseek, gztell, gzrewind, gzeof, gzbuffer], kind: stream}
