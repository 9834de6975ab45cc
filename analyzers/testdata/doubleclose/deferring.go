package doubleclose

import (
	"log"
	"net"
	"sync"
)

type roster struct {
	mutex sync.Mutex
	peers map[net.Conn]bool
}

func (r *roster) dismiss(peer net.Conn) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	err := peer.Close()
	delete(r.peers, peer)
	return err
}

func dismissedAndLoggedBad(r *roster, peer net.Conn) {
	peer.Close()
	log.Print(r.dismiss(peer)) // want "is closed twice, and the error that this causes is not ignored"
}

func dismissedQuietlyOK(r *roster, peer net.Conn) {
	peer.Close()
	r.dismiss(peer)
}
