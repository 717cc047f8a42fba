package integration

import (
	"errors"
	"testing"

	"github.com/foyer/foyer/integration/rig"
)

func TestMatchersShareModesAndOutliveALeader(t *testing.T) {
	t.Parallel()
	d, east, west := deploy(t, "")
	var leader, survivor *rig.Program
	rig.Eventually(t, func() error {
		leader, survivor = d.Leader("duel"), d.Leader("2v2")
		if leader == nil || survivor == nil || leader == survivor {
			return errors.New("the matchers do not lead one mode each")
		}
		return nil
	})

	// The leader dies with one check half accepted and one ticket waiting.
	ann, bob := d.Connect("ann", east), d.Connect("bob", west)
	queue(t, "duel", ann, bob)
	first := awaitMatch(t, ann, bob).ID
	leader.AwaitOutput(`msg=matched .* match_id=` + first)
	accept(t, first, ann)
	cat, dan := d.Connect("cat", east), d.Connect("dan", west)
	queue(t, "duel", cat)
	leader.Kill()

	accept(t, first, bob)
	awaitGame(t, first, ann, bob)
	queue(t, "duel", dan)
	survivor.AwaitOutput(`msg=matched .* match_id=` + play(t, cat, dan))
	d.Audit()
}
