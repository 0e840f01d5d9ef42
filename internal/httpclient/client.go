// Package httpclient makes the HTTP client for every request that sverka sends.
package httpclient

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"net/http"
	"os"
	"time"
)

const (
	connectTimeout = 10 * time.Second
	// idleTimeout is shorter than servers' usual, as a POST on a connection
	// that the other side has just closed fails.
	idleTimeout  = 30 * time.Second
	maxIdleConns = 512
)

// New returns a client that follows no redirect, so that no secret goes where it was
// not meant to. It trusts the PEM certificates in caFile, if given, beside the system's.
func New(caFile string) (*http.Client, error) {
	roots, err := loadRoots(caFile)
	if err != nil {
		return nil, err
	}
	return &http.Client{
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment, // never applies to loopback
			DialContext:         dial,
			TLSClientConfig:     &tls.Config{RootCAs: roots},
			TLSHandshakeTimeout: connectTimeout,
			IdleConnTimeout:     idleTimeout,
			MaxIdleConnsPerHost: maxIdleConns,
		},
	}, nil
}

// loadRoots returns nil, which means the system's roots, for no file.
func loadRoots(file string) (*x509.CertPool, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := os.ReadFile(file)
	if err != nil {
		return nil, fmt.Errorf("ca_file cannot be read: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		roots = x509.NewCertPool()
	}
	if !roots.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("ca_file %s holds no certificate: it must be in PEM form", file)
	}
	return roots, nil
}
