package failedinit

import (
	"context"
	"net"
)

// A Stop that tests one field for nil allows for a Start that has failed.

type halfCareful struct {
	listener net.Listener
	cancel   context.CancelFunc
}

func (h *halfCareful) Start(ctx context.Context, address string) (err error) {
	if h.listener, err = net.Listen("tcp", address); err != nil {
		return err
	}
	_, h.cancel = context.WithCancel(ctx)
	return nil
}

func (h *halfCareful) Stop() {
	if h.listener != nil {
		h.listener.Close()
	}
	h.cancel() // want "`Stop` panics if `Start` has failed before it sets `cancel`"
}

type whollyCareful struct {
	listener net.Listener
	cancel   context.CancelFunc
}

func (w *whollyCareful) Start(ctx context.Context, address string) (err error) {
	if w.listener, err = net.Listen("tcp", address); err != nil {
		return err
	}
	_, w.cancel = context.WithCancel(ctx)
	return nil
}

func (w *whollyCareful) Stop() {
	if w.listener != nil {
		w.listener.Close()
		w.cancel()
	}
}
