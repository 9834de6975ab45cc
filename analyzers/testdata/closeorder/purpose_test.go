package closeorder

import (
	"bytes"
	"compress/gzip"
	"net/http"
)

func truncatedBad() []byte {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	z.Write(nil)
	return out.Bytes() // want "`out` is read before `z`"
}

func truncatedOK(truncate bool) []byte {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	z.Write(nil)
	if !truncate {
		z.Close()
	}
	return out.Bytes()
}

// A test may hand its request straight to a handler, which reads the live buffer.
func requestOK() (*http.Request, error) {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	defer z.Close()
	z.Write(nil)
	return http.NewRequest("POST", "/", &out)
}
