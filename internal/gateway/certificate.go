package gateway

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"time"

	"github.com/foyer/foyer/internal/input"
)

// certificateAge is how long a certificate serves before its files are read again.
const certificateAge = time.Second

// certificateFiles is a certificate that is renewed on disk.
type certificateFiles struct {
	certFile, keyFile string
	logger            *slog.Logger

	mu      sync.Mutex
	current *tls.Certificate
	read    time.Time
	// What was wrong at the last read, with the files and with current, so that each fault is logged once.
	failure, invalid string
}

// LoadCertificate returns a server's TLS config, which follows two PEM files as they change.
// It accepts a certificate that has expired, since a native client may pin it; see [CheckExpiry].
func LoadCertificate(certFile, keyFile string, logger *slog.Logger) (*tls.Config, error) {
	files := &certificateFiles{certFile: certFile, keyFile: keyFile, logger: logger}
	if err := files.load(input.ReadFile); err != nil {
		return nil, err
	}
	files.report(nil)
	return &tls.Config{MinVersion: tls.VersionTLS12, GetCertificate: files.get}, nil
}

// CheckExpiry returns an error if the certificate of a config from [LoadCertificate] has expired.
func CheckExpiry(secure *tls.Config) error {
	current, err := secure.GetCertificate(nil)
	if err != nil || !time.Now().After(current.Leaf.NotAfter) {
		return err
	}
	return checkDates(current.Leaf)
}

func checkDates(leaf *x509.Certificate) error {
	switch now := time.Now(); {
	case now.After(leaf.NotAfter):
		return fmt.Errorf("the certificate expired at %s", leaf.NotAfter.Format(time.RFC3339))
	case now.Before(leaf.NotBefore):
		return fmt.Errorf("the certificate is not valid before %s", leaf.NotBefore.Format(time.RFC3339))
	}
	return nil
}

// load reads the files and serves their certificate, unless that is outside its dates and the current one is not.
func (f *certificateFiles) load(read func(string, input.Size) ([]byte, error)) error {
	f.read = time.Now()
	chain, err := read(f.certFile, input.MaxCertificates)
	if err != nil {
		return err
	}
	key, err := read(f.keyFile, input.MaxSecret)
	if err != nil {
		return err
	}
	pair, err := tls.X509KeyPair(chain, key)
	if err != nil {
		return err
	}
	if f.current == nil || !pair.Leaf.Equal(f.current.Leaf) {
		if err := checkDates(pair.Leaf); err != nil && f.current != nil && checkDates(f.current.Leaf) == nil {
			return err
		}
		f.logger.Info("certificate loaded", "file", f.certFile, "expires", pair.Leaf.NotAfter)
	}
	f.current = &pair
	return nil
}

// report warns once of a read that has failed, and once of serving a certificate outside its dates.
func (f *certificateFiles) report(failure error) {
	f.warnOnce(&f.failure, "the certificate's files were refused, so the last certificate stays", failure)
	f.warnOnce(&f.invalid, "clients that verify the certificate will not connect", checkDates(f.current.Leaf))
}

func (f *certificateFiles) warnOnce(last *string, message string, cause error) {
	if cause == nil {
		*last = ""
	} else if cause.Error() != *last {
		*last = cause.Error()
		f.logger.Warn(message, "file", f.certFile, "error", cause)
	}
}

func (f *certificateFiles) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if time.Since(f.read) >= certificateAge {
		f.report(f.load(input.Reread))
	}
	return f.current, nil
}

// SelfSigned returns a server's TLS config with a new certificate for localhost.
func SelfSigned() (*tls.Config, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return nil, fmt.Errorf("make a key: %w", err)
	}
	template := &x509.Certificate{
		Subject:     pkix.Name{CommonName: "Foyer for development"},
		DNSNames:    []string{"localhost"},
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback},
		NotBefore:   time.Now().Add(-time.Hour),
		NotAfter:    time.Now().AddDate(1, 0, 0),
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return nil, fmt.Errorf("make a certificate: %w", err)
	}
	return &tls.Config{MinVersion: tls.VersionTLS12, Certificates: []tls.Certificate{{Certificate: [][]byte{der}, PrivateKey: key}}}, nil
}
