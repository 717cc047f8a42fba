package gateway

import (
	"time"

	"github.com/foyer/foyer/pkg/lobby/internal/txn"
)

const (
	// patientSpacing is for the steps from a ticket to its result, which take far longer anyway.
	patientSpacing = 20 * time.Millisecond
	// A round may publish to every gateway, and each message costs Redis a write to a socket. So
	// rounds are spaced by the square of the gateways, which holds a realm to about 20,000 messages a second.
	perMessage = 50 * time.Microsecond
	maxSpacing = 25 * time.Millisecond
)

// spacingAmong returns how a busy gateway spaces its rounds, in a realm with so many gateways.
func spacingAmong(gateways int) txn.Spacing {
	prompt := min(time.Duration(gateways*gateways)*perMessage, maxSpacing).Truncate(time.Millisecond)
	return txn.Spacing{Prompt: prompt, Patient: max(prompt, patientSpacing)}
}
