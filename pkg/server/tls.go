package server

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/foyer/foyer/internal/gateway"
)

// certificate returns the TLS config that the players' ports share, or nil if the flags give none.
func (c *command) certificate(logger *slog.Logger) (*tls.Config, error) {
	flags := c.Native
	switch {
	case (flags.TLSCert == "") != (flags.TLSKey == ""):
		return nil, errors.New("--tls-cert and --tls-key must be given together")
	case flags.TLSCert == "" && c.HTTPS:
		return nil, errors.New("--https needs --tls-cert and --tls-key")
	case flags.TLSCert == "":
		return nil, nil
	case !c.HTTPS && flags.UDPListen == "" && (flags.TCPListen == "" || flags.TCPPlaintext):
		return nil, errors.New("no port would use --tls-cert: it serves --tcp-listen and --udp-listen, and --listen only with --https")
	}
	secure, err := gateway.LoadCertificate(flags.TLSCert, flags.TLSKey, logger)
	if err == nil && c.HTTPS { // No browser would connect. The other ports' clients may pin a certificate.
		err = gateway.CheckExpiry(secure)
	}
	if err != nil {
		return nil, fmt.Errorf("--tls-cert and --tls-key: %w", err)
	}
	return secure, nil
}

// quietHandshakes moves net/http's line for each failed TLS handshake to the debug level.
// Anyone can cause one, and on a public port scanners do all day.
func quietHandshakes(logger *slog.Logger) *slog.Logger {
	return slog.New(handshakeFilter{logger.Handler()})
}

type handshakeFilter struct{ slog.Handler }

func (f handshakeFilter) Handle(ctx context.Context, record slog.Record) error {
	if strings.HasPrefix(record.Message, "http: TLS handshake error") {
		record.Level = slog.LevelDebug
	}
	if !f.Enabled(ctx, record.Level) {
		return nil
	}
	return f.Handler.Handle(ctx, record)
}
