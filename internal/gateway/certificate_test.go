package gateway

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foyer/foyer/internal/testkit/testenv"
)

func TestARenewedCertificateIsServedAndABrokenOneIsNot(t *testing.T) {
	file := filepath.Join(t.TempDir(), "both.pem")
	write := func(data []byte) {
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	renew := func() []byte {
		pair := must(SelfSigned()).Certificates[0]
		write(append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: pair.Certificate[0]}),
			pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: must(x509.MarshalPKCS8PrivateKey(pair.PrivateKey))})...))
		return pair.Certificate[0]
	}
	synctest.Test(t, func(t *testing.T) {
		first := renew()
		secure := must(LoadCertificate(file, file, slog.New(slog.DiscardHandler)))
		expect := func(name string, want []byte) {
			time.Sleep(certificateAge)
			if !bytes.Equal(must(secure.GetCertificate(nil)).Certificate[0], want) {
				t.Errorf("the %s certificate is not served", name)
			}
		}
		write([]byte("half written"))
		expect("first", first)
		expect("renewed", renew())
	})
}

func TestACertificateOutsideItsDatesDoesNotReplaceAValidOne(t *testing.T) {
	file := filepath.Join(t.TempDir(), "both.pem")
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		hour := func(n time.Duration) time.Time { return began.Add(n * time.Hour) }
		var log strings.Builder
		testenv.WriteCertificate(t, file, hour(0), hour(2))
		secure := must(LoadCertificate(file, file, slog.New(slog.NewTextHandler(&log, nil))))
		expect := func(expiry time.Time, logged string) {
			t.Helper()
			log.Reset()
			for range 2 {
				time.Sleep(certificateAge)
				if got := must(secure.GetCertificate(nil)).Leaf.NotAfter; !got.Equal(expiry) {
					t.Errorf("the certificate served lasts until %v, want %v", got, expiry)
				}
			}
			if strings.Count(log.String(), logged) != 1 {
				t.Errorf("want %q once in the log, got:\n%s", logged, &log)
			}
		}
		testenv.WriteCertificate(t, file, hour(-2), hour(-1))
		expect(hour(2), "expired at")
		testenv.WriteCertificate(t, file, hour(1), hour(3))
		expect(hour(2), "not valid before")
		time.Sleep(time.Hour)
		expect(hour(3), "certificate loaded")
		time.Sleep(2 * time.Hour)
		expect(hour(3), "will not connect")
	})
}

func TestACertificateOrKeyPastItsLimitIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "both.pem")
	for size, limit := range map[int]string{128<<10 + 1: "128 KiB", 4<<20 + 1: "4 MiB"} {
		if err := os.WriteFile(file, make([]byte, size), 0o600); err != nil {
			t.Fatal(err)
		}
		want := file + " is larger than the limit of " + limit
		if _, err := LoadCertificate(file, file, nil); err == nil || err.Error() != want {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
