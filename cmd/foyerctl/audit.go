package main

import (
	"context"
	"fmt"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/pkg/lobby"
)

type audit struct{ program.Deployment }

func (a *audit) Run(ctx context.Context) error {
	cfg, err := config.LoadRealms(a.Config)
	if err != nil {
		return err
	}
	client, err := program.ConnectRedis(ctx, a.Redis)
	if err != nil {
		return err
	}
	defer client.Close()
	found := 0
	for _, realm := range program.Realms(cfg, client, nil, nil) {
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
