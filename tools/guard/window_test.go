package guard

import (
	"bufio"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A window is a running `citymaps ui`.
type window struct {
	process *exec.Cmd
	address *url.URL
}

// settingsEnv makes dir/config the user's folder for settings, on Linux and on Windows.
func settingsEnv(dir string) []string {
	config := filepath.Join(dir, "config")
	return []string{"XDG_CONFIG_HOME=" + config, "APPDATA=" + config, "LOCALAPPDATA=" + config}
}

func openWindow(ctx context.Context, bin, dir string, flags ...string) (*window, error) {
	w := &window{process: exec.CommandContext(ctx, filepath.Join(bin, "citymaps"), append([]string{"ui", "--no-browser"}, flags...)...)}
	w.process.Dir, w.process.Env = dir, append(os.Environ(), settingsEnv(dir)...)
	out, err := w.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := w.process.Start(); err != nil {
		return nil, err
	}
	line, err := bufio.NewReader(out).ReadString('\n')
	if err == nil {
		w.address, err = url.Parse(strings.TrimSuffix(line, "/\n"))
	}
	if err != nil {
		w.close()
		return nil, fmt.Errorf("the window gave no address: %w", err)
	}
	return w, nil
}

func (w *window) close() {
	_ = w.process.Process.Kill()
	_ = w.process.Wait()
}

func (w *window) request(ctx context.Context, method, route, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, method, w.address.String()+route, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Origin", "http://"+w.address.Host)
	return (&http.Client{Timeout: time.Minute}).Do(request)
}
