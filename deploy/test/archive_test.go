package test

import (
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/foyer/foyer/internal/testkit/testenv"
	"github.com/foyer/foyer/pkg/protocol"
)

// This test only checks the archive's form. TestTheGuides, TestOneBox and TestOverlaysPlay
// play on its programs.
func TestArchiveIsVersionedAndSummed(t *testing.T) {
	t.Parallel()
	dir := unpacked(t)
	for _, program := range []string{"gateway", "matcher", "foyerctl"} {
		if got := run(t, command(dir, "./"+program, "--version")); !strings.HasPrefix(got, program+" "+version+" (go") {
			t.Errorf("%s --version prints %q", program, got)
		}
	}
	archive, err := os.ReadFile(filepath.Join(cloned(t), "dist", archiveName+".tar.gz"))
	must(t, err)
	sums, err := os.ReadFile(filepath.Join(cloned(t), "dist", "SHA256SUMS"))
	must(t, err)
	if want := fmt.Sprintf("%x  %s.tar.gz\n", sha256.Sum256(archive), archiveName); string(sums) != want {
		t.Errorf("SHA256SUMS is %q, want %q", sums, want)
	}
}

const boxName = "localhost"

// TestOneBox follows the Godot guide, and then looks after its server as docs/one-box.md says.
// The comment on [box] says how their commands are adapted.
func TestOneBox(t *testing.T) {
	t.Parallel()
	b := newBox(t)
	guide, reference := page(t, "guides/"+boxGuide), page(t, "one-box.md")
	b.Follow(guide)
	b.Must("cd ~/")
	b.Follow(reference, "Change the config")
	checkUnits(t, b)
	c := cluster{
		players: "127.0.0.1:" + b.players, admin: "127.0.0.1:" + b.admin,
		secrets: variables(readText(t, b.path("etc/foyer/foyer.env"))), tls: trustCurrent(t, b),
	}

	c.play(t, func() {})
	rating := c.rating(t, "ann")
	expect := func(games int) {
		t.Helper()
		if got := c.rating(t, "ann"); got != rating {
			t.Fatalf("ann is rated %v, want %v", got, rating)
		}
		eventually(t, func() error { return c.hasFinished("ann", games) })
	}
	expect(1)

	host := c.connect(t, "cy")
	must(t, host.CreateRoom(step(t), protocol.RoomCreate{Name: "Cy's"}))
	room := host.State().Room.ID
	for i, heading := range []string{"Update", "Restart"} {
		before := b.running["foyer.service"]
		b.Follow(reference, heading)
		if b.running["foyer.service"] == before {
			t.Fatalf("%q left the old gateway running", heading)
		}
		must(t, host.SetReady(step(t), i == 0)) // Only the new gateway can answer.
		if got := host.State().Room; got == nil || got.ID != room {
			t.Fatalf("after %q the room is %+v, want %s", heading, got, room)
		}
		expect(1)
	}
	must(t, host.Bye(step(t)))

	// A renewal reaches new connections, with no restart.
	b.Must(regexp.MustCompile(`sudo certbot .*`).FindString(readText(t, guide)))
	c.tls = trustCurrent(t, b)
	eventually(t, func() error {
		conn, err := tls.Dial("tcp", c.players, c.tls)
		if err != nil {
			return err
		}
		return conn.Close()
	})

	b.Must("BACKUP=/var/backups/foyer/" + filepath.Base(b.Follow(reference, "Back up")))
	c.play(t, func() {})
	eventually(t, func() error { return c.hasFinished("ann", 2) })
	checkRefusals(t, b)
	b.Follow(reference, "Restore")
	expect(1)

	// The server is lost, and a new one is installed, with other secrets.
	b.Must("systemctl stop foyer foyer-redis; rm -r /etc/foyer /opt/foyer /var/lib/foyer /var/lib/foyer-redis")
	b.Follow(guide, "1. Install Foyer on the server")
	b.Follow(reference, "Restore")
	c.tls = trustCurrent(t, b)
	expect(1)
	c.play(t, func() {})
	eventually(t, func() error { return c.hasFinished("ann", 2) })
}

// trustCurrent returns a client's config that accepts only certbot's latest certificate.
func trustCurrent(t *testing.T, b *box) *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM([]byte(readText(t, b.path("etc/letsencrypt/live/"+boxName+"/fullchain.pem"))))
	return &tls.Config{RootCAs: roots, ServerName: boxName}
}

// hasFinished returns an error unless the history has just so many results of a player.
func (c cluster) hasFinished(player string, games int) error {
	answer, err := request(http.MethodGet, c.admin+"/v1/players/"+player+"/history?type=match.finish", c.secrets["ADMIN_KEY"], "")
	if err != nil {
		return err
	}
	var page struct{ Items []json.RawMessage }
	if err := json.Unmarshal(answer, &page); err != nil || len(page.Items) != games {
		return fmt.Errorf("want %d results in the history, got %s", games, answer)
	}
	return nil
}

func checkUnits(t *testing.T, b *box) {
	// verify only warns of a key that it does not know, so any word about our units is a failure.
	said, err := b.Run("systemd-analyze verify --man=no /etc/systemd/system/foyer* 2>&1")
	if err != nil || strings.Contains(said, "foyer") {
		t.Errorf("systemd-analyze verify: %v\n%s", err, said)
	}
	// Exposure runs from 0 to 100. A unit with no hardening has 96.
	b.Must(`for unit in /etc/systemd/system/foyer*.service; do systemd-analyze security --offline=true --threshold=30 "$unit"; done`)
}

// checkRefusals gives foyer-box bad input, none of which may disturb the running gateway.
func checkRefusals(t *testing.T, b *box) {
	gateway, certificate := b.running["foyer.service"], readText(t, b.path("etc/foyer/tls.pem"))
	testenv.WriteCertificate(t, b.path("home/expired.pem"), time.Now().Add(-time.Hour), time.Now().Add(-time.Minute))
	for want, commands := range map[string]string{
		"has expired":          `cp expired.pem fullchain.pem; cp expired.pem privkey.pem; foyer-box certificate .`,
		"is not a backup":      `head -c 2000 "$BACKUP" >cut.tar.gz; foyer-box restore cut.tar.gz`,
		"redis.rdb is damaged": `mkdir bad; tar -C bad -xzf "$BACKUP"; truncate -s 100 bad/redis.rdb; tar -C bad -czf bad.tar.gz .; foyer-box restore bad.tar.gz`,
		"is not the key of":    `cp /etc/foyer/tls.pem fullchain.pem; openssl genpkey -algorithm ed25519 -out privkey.pem; foyer-box certificate .`,
		"refuses the config":   `cp /etc/foyer/foyer.yaml good; trap 'cp good /etc/foyer/foyer.yaml' EXIT; echo 'typo: 1' >>/etc/foyer/foyer.yaml; one-box/foyer-box install`,
	} {
		if _, err := b.Run(commands); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", commands, err, want)
		}
	}
	if b.running["foyer.service"] != gateway || readText(t, b.path("etc/foyer/tls.pem")) != certificate {
		t.Error("a refused command has stopped the gateway or replaced its certificate")
	}
}
