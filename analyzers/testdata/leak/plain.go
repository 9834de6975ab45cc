package leak

import (
	"errors"

	"fixtures/leak/store"
)

func plainStructOK() (*store.Request, error) {
	request, err := store.NewRequest("GET")
	if err != nil {
		return nil, err
	}
	if err := step(); err != nil {
		return nil, err
	}
	return request, nil
}

func listOfErrorsOK(path string) error {
	file, errs := store.OpenAny(path)
	if errs != nil {
		return errors.Join(errs...)
	}
	return file.Close()
}

func listOfErrorsBad(path string) error {
	file, errs := store.OpenAny(path)
	if errs != nil {
		return errors.Join(errs...)
	}
	if err := step(); err != nil {
		return err // want "`file` is not closed"
	}
	return file.Close()
}

func closesItsArgumentOK(dialer interface{ Open() (store.Broker, error) }) (store.Broker, error) {
	broker, err := dialer.Open()
	if err != nil {
		return nil, err
	}
	if err := step(); err != nil {
		return nil, err
	}
	return broker, nil
}
