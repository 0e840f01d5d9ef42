//go:build unix

package chaos_test

import (
	"bytes"
	"net"
	"sync"
	"sync/atomic"
	"testing"

	"sverka/internal/testkit/pgtest"
)

// proxy stands between one node and PostgreSQL. It reads enough of the protocol to
// break a connection at the worst moments.
type proxy struct {
	listener net.Listener
	links    sync.Map
	trap     atomic.Pointer[trap]
}

// trap acts once, on the first reply of the server that it matches, before the client has it.
type trap struct {
	matches func(reply []byte) bool
	act     func(*link)
}

// midTransaction matches a reply that leaves rows locked.
func midTransaction(reply []byte) bool {
	return bytes.HasSuffix(reply, []byte("Z\x00\x00\x00\x05T")) && bytes.Contains(reply, []byte("UPDATE "))
}

// commitOfWrites matches the end of a finish or of a claim.
func commitOfWrites(reply []byte) bool {
	return bytes.Contains(reply, []byte("COMMIT\x00")) && !bytes.Contains(reply, []byte("BEGIN\x00")) &&
		(bytes.Contains(reply, []byte("DELETE 1\x00")) || bytes.Contains(reply, []byte("INSERT 0 1\x00")))
}

type link struct {
	client, server net.Conn
	silent         atomic.Bool
}

func (l *link) cut() {
	l.client.Close()
	l.server.Close()
}

// silence passes nothing on from now on, not even that one side has closed.
func (l *link) silence() { l.silent.Store(true) }

func newProxy(t *testing.T, server string) *proxy {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	pgtest.Must(t, err)
	p := &proxy{listener: listener}
	t.Cleanup(p.close)
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			l := &link{client: client}
			l.server, err = new(net.Dialer).DialContext(t.Context(), "tcp", server)
			if err != nil {
				client.Close()
				continue
			}
			p.links.Store(l, nil)
			go p.pass(l, l.client, l.server)
			go p.pass(l, l.server, l.client)
		}
	}()
	return p
}

func (p *proxy) pass(l *link, from, to net.Conn) {
	buffer := make([]byte, 64<<10)
	for {
		n, err := from.Read(buffer)
		trap := p.trap.Load()
		if from == l.server && trap != nil && trap.matches(buffer[:n]) && p.trap.CompareAndSwap(trap, nil) {
			trap.act(l)
		}
		switch {
		case l.silent.Load() && err != nil:
			return
		case l.silent.Load(): // The data is dropped.
		case err != nil:
			l.cut()
			p.links.Delete(l)
			return
		default:
			_, _ = to.Write(buffer[:n])
		}
	}
}

func (p *proxy) arm(matches func([]byte) bool, act func(*link)) { p.trap.Store(&trap{matches, act}) }

func (p *proxy) each(act func(*link)) {
	for l := range p.links.Range {
		act(l.(*link))
	}
}

func (p *proxy) close() {
	p.listener.Close()
	p.each((*link).cut)
}
