package testforge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/testutil/testenv"
)

// Owner is the forge's one user.
const Owner = "team"

// maxAssetMiB is the forge's limit on an upload.
const maxAssetMiB = 256

// A Forge is a running Gitea. Requests reach it through a TLS proxy in this process, where a
// test can watch them or make them fail.
type Forge struct {
	URL      string
	Token    string       // of Owner, with every scope that tests need
	CertFile string       // for SSL_CERT_FILE, so that a program trusts URL
	Client   *http.Client // trusts URL

	program, dir string
	gitea        *exec.Cmd
	proxy        *httptest.Server
	hook         atomic.Pointer[Fault]
}

// New starts a forge that ends with the test. Without Gitea it skips the test, or fails it in CI.
func New(t testing.TB) *Forge {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("Gitea is started only on Linux")
	}
	f, err := Start(testenv.Program(t, "gitea"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(f.Close)
	return f
}

// Start runs the Gitea at the path program. Close the forge.
func Start(program string) (*Forge, error) {
	dir, err := os.MkdirTemp("", "gitea")
	if err != nil {
		return nil, err
	}
	f := &Forge{program: program, dir: dir, CertFile: filepath.Join(dir, "cert.pem")}
	if err := f.start(); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

const giteaConfig = `RUN_MODE = prod
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %s
ROOT_URL = %s/
DISABLE_SSH = true
OFFLINE_MODE = true
LFS_START_SERVER = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[attachment]
MAX_SIZE = %d
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[log]
LEVEL = Warn
`

func (f *Forge) start() error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	backend := &url.URL{Scheme: "http", Host: free.Addr().String()}
	f.startProxy(backend)
	err = errors.Join(free.Close(), giveToGitea(f.dir),
		os.WriteFile(f.CertFile, certificatePEM(f.proxy), 0o644),
		os.WriteFile(f.config(), fmt.Appendf(nil, giteaConfig, backend.Port(), f.URL, maxAssetMiB), 0o644), giveToGitea(f.config()))
	if err != nil {
		return err
	}
	if _, err := f.run("migrate"); err != nil {
		return err
	}
	if _, err := f.run("admin", "user", "create", "--username", Owner, "--random-password", "--email", "team@example.invalid", "--must-change-password=false"); err != nil {
		return err
	}
	f.Token, err = f.NewToken("write:repository,write:user")
	if err != nil {
		return err
	}
	var log bytes.Buffer
	f.gitea = f.command("web")
	f.gitea.Stdout, f.gitea.Stderr = &log, &log
	if err := f.gitea.Start(); err != nil {
		return err
	}
	for deadline := time.Now().Add(time.Minute); f.API(http.MethodGet, "/version", "", nil) != nil; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.stop()
			return fmt.Errorf("gitea didn't start: %s", log.Bytes())
		}
	}
	return nil
}

func (f *Forge) startProxy(backend *url.URL) {
	gitea := httputil.NewSingleHostReverseProxy(backend)
	gitea.ErrorHandler = func(w http.ResponseWriter, _ *http.Request, _ error) { w.WriteHeader(http.StatusBadGateway) }
	f.proxy = httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if hook := f.hook.Load(); hook != nil && *hook != nil {
			(*hook)(w, r, gitea)
		} else {
			gitea.ServeHTTP(w, r)
		}
	}))
	f.URL, f.Client = f.proxy.URL, f.proxy.Client()
}

func (f *Forge) config() string { return filepath.Join(f.dir, "app.ini") }

func (f *Forge) command(args ...string) *exec.Cmd {
	cmd := exec.Command(f.program, append([]string{"--work-path", f.dir, "--config", f.config()}, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = f.dir, []string{"HOME=" + f.dir, "PATH=" + os.Getenv("PATH")}, time.Second
	runAsGitea(cmd)
	return cmd
}

func (f *Forge) run(args ...string) (string, error) {
	out, err := f.command(args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("gitea %s: %w: %s", args[0], err, out)
	}
	return strings.TrimSpace(string(out)), nil
}

// NewToken returns a token of Owner with some scopes, such as "read:repository".
func (f *Forge) NewToken(scopes string) (string, error) {
	out, err := f.run("admin", "user", "generate-access-token", "--username", Owner, "--token-name", scopes, "--scopes", scopes, "--raw")
	return out[strings.LastIndex(out, "\n")+1:], err
}

// SetHook gives every request to hook from now on. With nil, they go straight to Gitea.
func (f *Forge) SetHook(hook Fault) { f.hook.Store(&hook) }

// NewRepository makes an empty public repository, and returns its address.
func (f *Forge) NewRepository(name string) (string, error) {
	return f.URL + "/" + Owner + "/" + name, f.API(http.MethodPost, "/user/repos", fmt.Sprintf(`{"name": %q}`, name), nil)
}

// API sends JSON, as Owner, to a path below /api/v1. It decodes the answer into reply, unless that is nil.
//
// Gitea sometimes answers 500 to a change of settings that closely follows a commit or a new branch.
// Such a PATCH is safe to repeat, so it is tried again for up to 5 seconds.
func (f *Forge) API(method, path, body string, reply any) error {
	err := f.call(method, path, body, reply)
	for try := 0; try < 20 && method == http.MethodPatch && errors.Is(err, errServer); try++ {
		time.Sleep(250 * time.Millisecond)
		err = f.call(method, path, body, reply)
	}
	return err
}

var errServer = errors.New("500 Internal Server Error")

func (f *Forge) call(method, path, body string, reply any) error {
	req, err := http.NewRequest(method, f.URL+"/api/v1"+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	req.Header.Set("Authorization", "token "+f.Token)
	req.Header.Set("Content-Type", "application/json")
	resp, err := f.Client.Do(req)
	if err != nil {
		return err
	}
	data, err := io.ReadAll(resp.Body)
	switch err = cmp.Or(err, resp.Body.Close()); {
	case resp.StatusCode == http.StatusInternalServerError:
		return fmt.Errorf("%s %s: %w: %s", method, path, errServer, data)
	case resp.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("%s %s: %s: %s", method, path, resp.Status, data)
	case err != nil || reply == nil:
		return err
	}
	return json.Unmarshal(data, reply)
}

func (f *Forge) stop() {
	if f.gitea != nil && f.gitea.Process != nil {
		_ = f.gitea.Process.Kill()
		_ = f.gitea.Wait()
	}
}

// Close stops Gitea, and removes all that it held.
func (f *Forge) Close() {
	f.stop()
	if f.proxy != nil {
		f.proxy.CloseClientConnections()
		f.proxy.Close()
	}
	_ = os.RemoveAll(f.dir)
}
