package doubleclose

import (
	"log"
	"os"
)

type draft struct {
	file *os.File
	dest string
}

func (d draft) Close() error {
	if err := d.file.Close(); err != nil {
		return err
	}
	return os.Rename(d.file.Name(), d.dest)
}

func secondErrorIsPassedOnAndDropped(d draft) error {
	defer d.Close()
	if _, err := d.file.WriteString("text"); err != nil {
		return err
	}
	return d.Close()
}

func secondErrorIsPassedOnAndLogged(d draft) error {
	if err := d.Close(); err != nil {
		return err
	}
	if err := d.Close(); err != nil { // want `closed twice`
		log.Print(err)
	}
	return nil
}
