package leak

import (
	"io"
	"os"
)

type filler interface {
	// Fill closes the file on an error.
	Fill(f *os.File) error
	// Pad does not close the file on an error.
	Pad(f *os.File) error
}

func promisedOK(with filler) error {
	f, err := os.Create("x")
	if err != nil {
		return err
	}
	if err := with.Fill(f); err != nil {
		return err
	}
	return f.Close()
}

func unpromisedBad(with filler) error {
	f, err := os.Create("x")
	if err != nil {
		return err
	}
	if err := with.Pad(f); err != nil {
		return err // want "`f` is not closed before this failing return"
	}
	return f.Close()
}

type draft interface {
	io.WriteCloser
	Cancel() error
}

type shelf interface{ Create() (draft, error) }

func writeOKDraft(d draft) error {
	if _, err := d.Write(nil); err != nil {
		d.Cancel()
		return err
	}
	return nil
}

func cancelledOK(s shelf) error {
	d, err := s.Create()
	if err != nil {
		return err
	}
	if err := writeOKDraft(d); err != nil {
		return err
	}
	return d.Close()
}

func writeBadDraft(d draft) error {
	if _, err := d.Write(nil); err != nil {
		return err
	}
	return nil
}

func cancelledBad(s shelf) error {
	d, err := s.Create()
	if err != nil {
		return err
	}
	if err := writeBadDraft(d); err != nil {
		return err // want "`d` is not closed before this failing return"
	}
	return d.Close()
}
