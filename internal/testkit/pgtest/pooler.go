package pgtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// Pooled is set if tests reach their databases through PgBouncer, in transaction mode.
var Pooled = os.Getenv("SVERKA_TEST_PGBOUNCER") != ""

// pooler is one process's PgBouncer.
type pooler struct {
	host string
	cmd  *exec.Cmd
}

func startPooler(server *url.URL) (*pooler, error) {
	dir, err := os.MkdirTemp("", "sverka-pgbouncer-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	free, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	p := &pooler{host: free.Addr().String()}
	free.Close()

	password, _ := server.User.Password()
	users := filepath.Join(dir, "users")
	settings := filepath.Join(dir, "pgbouncer.ini")
	program, _ := exec.LookPath("pgbouncer")
	p.cmd = exec.CommandContext(context.Background(), cmp.Or(program, "/usr/sbin/pgbouncer"), "--quiet", settings)
	if os.Geteuid() == 0 {
		p.cmd.Args = append(p.cmd.Args, "--user", "nobody")
	}
	err = errors.Join(
		os.WriteFile(users, fmt.Appendf(nil, "%q %q\n", server.User.Username(), password), 0o600),
		os.WriteFile(settings, fmt.Appendf(nil, `[databases]
* = host=127.0.0.1 port=%s
[pgbouncer]
listen_addr = 127.0.0.1
listen_port = %d
unix_socket_dir =
auth_type = plain
auth_file = %s
pool_mode = transaction
server_round_robin = 1
max_client_conn = 500
`, server.Port(), free.Addr().(*net.TCPAddr).Port, users), 0o600))
	if err != nil {
		return nil, err
	}
	if err := p.cmd.Start(); err != nil {
		return nil, err
	}
	for deadline := time.Now().Add(Patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if conn, err := new(net.Dialer).Dial("tcp", p.host); err == nil {
			return p, conn.Close()
		}
	}
	return p, errors.New("PgBouncer did not start")
}

func (p *pooler) stop() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}
