package closeorder

import (
	"bytes"
	"compress/gzip"
)

// A loop elsewhere in the function does not make one flushed piece a stream.

func flushedOnceBad(text []byte, headers []string, send func(string)) {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	defer z.Close()
	z.Write(text)
	z.Flush()
	send(out.String()) // want "`out` is read before `z`"
	for _, header := range headers {
		send(header)
	}
}

func flushedInTurnsOK(pieces [][]byte, send func(string)) {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	defer z.Close()
	for _, piece := range pieces {
		z.Write(piece)
		z.Flush()
		send(out.String())
	}
}
