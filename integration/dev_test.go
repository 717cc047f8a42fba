package integration

import (
	"testing"

	"github.com/foyer/foyer/integration/rig"
)

// This one needs neither Docker nor Redis, as --dev promises.
func TestDevMakesAMatchFromOneCommand(t *testing.T) {
	t.Parallel()
	gateway := rig.Run(t, "gateway", "--dev", "--listen", "127.0.0.1:0", "--admin-listen", "127.0.0.1:0")
	gateway.AwaitOutput(`players +ws://127\.0\.0\.1:\d+/v1/ws`)
	gateway.AwaitOutput(`(?m)^match (duel|2v2) .*Bot vs .*Bot`)
	gateway.Stop()
}
