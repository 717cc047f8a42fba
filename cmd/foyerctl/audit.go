package main

import (
	"context"
	"fmt"

	"github.com/foyer/foyer/pkg/lobby"
)

type audit struct{ cluster }

func (a *audit) Run(ctx context.Context) error {
	return a.with(ctx, func(realms []lobby.Options) error { return auditRealms(ctx, realms) })
}

func auditRealms(ctx context.Context, realms []lobby.Options) error {
	found := 0
	for _, realm := range realms {
		problems, err := lobby.Audit(ctx, realm)
		if err != nil {
			return fmt.Errorf("audit realm %s: %w", realm.Realm, err)
		}
		for _, problem := range problems {
			fmt.Printf("realm %s: %s\n", realm.Realm, problem)
		}
		if len(problems) == 0 {
			fmt.Printf("realm %s: every invariant holds\n", realm.Realm)
		}
		found += len(problems)
	}
	if found > 0 {
		return fmt.Errorf("problems found: %d", found)
	}
	return nil
}
