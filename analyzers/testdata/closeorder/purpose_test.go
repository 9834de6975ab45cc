package closeorder

import (
	"bytes"
	"compress/gzip"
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
