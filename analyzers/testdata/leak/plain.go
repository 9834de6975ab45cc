package leak

import (
	"errors"
	"net"
	"net/http"
	"strconv"
	"strings"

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

func readAlongOK(client interface {
	Do(*http.Request) (*http.Response, []byte, error)
}, request *http.Request) (*http.Response, error) {
	response, _, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if err := step(); err != nil {
		return nil, err
	}
	return response, nil
}

func unreadBad(client interface {
	Do(*http.Request) (*http.Response, error)
}, request *http.Request) (*http.Response, error) {
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	if err := step(); err != nil {
		return nil, err // want "the body of `response` is not closed"
	}
	return response, nil
}

func ownKindOK(address string) (*net.UDPConn, error) {
	conn, err := net.ListenPacket("udp", address)
	if err != nil {
		return nil, err
	}
	udp, ok := conn.(*net.UDPConn)
	if !ok {
		return nil, errors.New("no UDP socket")
	}
	return udp, nil
}

func ownPortOK() (net.Listener, int, error) {
	listener, err := net.Listen("tcp", "")
	if err != nil {
		return nil, 0, err
	}
	parts := strings.Split(listener.Addr().String(), ":")
	port, err := strconv.Atoi(parts[len(parts)-1])
	if err != nil {
		return nil, 0, err
	}
	return listener, port, nil
}
