package leak

import "os"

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
