package frozen

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"testing"
	"time"

	"github.com/lifeplay-revival/reprise/internal/testutil/testkit"
)

// forgeHost is a reserved name that only a Proxy answers to. Stored files hold the repository's address
// in hashes and in base64, so it can't be rewritten for the port that a test's forge happens to get.
const forgeHost = "forge.example"

// A Proxy on loopback takes requests for the frozen repository's host to a test's forge, and refuses all others.
type Proxy struct {
	Env []string // makes a program use the proxy; Windows ignores the certificate that it names
}

// NewProxy starts a proxy that ends with the test. Forge is the address of
// the test's forge, which transport trusts. If it is empty, every host is down.
func NewProxy(t testing.TB, forge string, transport http.RoundTripper) Proxy {
	t.Helper()
	host := httptest.NewUnstartedServer(nil)
	if forge != "" {
		backend, err := url.Parse(forge)
		testkit.OK(t, err)
		relay := httputil.NewSingleHostReverseProxy(backend)
		relay.Transport = transport
		host.Config.Handler = relay
	}
	host.TLS = &tls.Config{Certificates: []tls.Certificate{newCertificate(t)}}
	// A program that ends drops its spare connections, which is not worth a line in the log.
	host.Config.ErrorLog = log.New(io.Discard, "", 0)
	host.StartTLS()
	t.Cleanup(host.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if forge == "" || r.Method != http.MethodConnect || r.Host != forgeHost+":443" {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		tunnel(w, host.Listener.Addr().String())
	}))
	t.Cleanup(proxy.Close)

	certFile := testkit.Write(t, filepath.Join(t.TempDir(), "cert.pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: host.Certificate().Raw}))
	return Proxy{Env: []string{"HTTPS_PROXY=" + proxy.URL, "NO_PROXY=", "no_proxy=", "SSL_CERT_FILE=" + certFile}}
}

// tunnel answers a CONNECT request, and copies bytes both ways until either side closes.
func tunnel(w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer server.Close()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer client.Close()
	// Errors are left to the client, which sees its connection end.
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

func newCertificate(t testing.TB) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	testkit.OK(t, err)
	template := &x509.Certificate{DNSNames: []string{forgeHost}, NotAfter: time.Now().Add(24 * time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	testkit.OK(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
}
