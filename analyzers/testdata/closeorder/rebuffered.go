package closeorder

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/base64"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"image"
	"image/jpeg"
	"image/png"
)

func pictureBad(picture image.Image) []byte {
	var out bytes.Buffer
	png.Encode(bufio.NewWriter(&out), picture)
	return out.Bytes() // want "`out` is read before"
}

func pictureOK(picture image.Image) []byte {
	var out bytes.Buffer
	jpeg.Encode(bufio.NewWriter(&out), picture, nil)
	return out.Bytes()
}

func pictureAsTextBad(picture image.Image) []byte {
	var out bytes.Buffer
	jpeg.Encode(base64.NewEncoder(base64.StdEncoding, &out), picture, nil)
	return out.Bytes() // want "`out` is read before"
}

func documentBad(value any) []byte {
	var out bytes.Buffer
	json.NewEncoder(bufio.NewWriter(&out)).Encode(value)
	return out.Bytes() // want "`out` is read before"
}

func documentOK(value any) []byte {
	var out bytes.Buffer
	xml.NewEncoder(bufio.NewWriter(&out)).Encode(value)
	return out.Bytes()
}

func tableBad(row []string) []byte {
	var out bytes.Buffer
	buffered := bufio.NewWriter(&out)
	table := csv.NewWriter(buffered)
	table.Write(row)
	table.Flush()
	buffered.WriteString("end")
	return out.Bytes() // want "`out` is read before `buffered`"
}

func tableOK(row []string) []byte {
	var out bytes.Buffer
	table := csv.NewWriter(bufio.NewWriter(&out))
	table.Write(row)
	table.Flush()
	return out.Bytes()
}

func archiveOK() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(bufio.NewWriter(&out))
	archive.Create("empty")
	archive.Close()
	return out.Bytes()
}
