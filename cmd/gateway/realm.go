package main

import (
	"github.com/foyer/foyer/internal/auth"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/handoff"
	"github.com/foyer/foyer/internal/httpapi"
	"github.com/foyer/foyer/internal/signing"
	"github.com/foyer/foyer/pkg/lobby"
)

// newRealm returns a lobby whose hooks come from the config file.
func newRealm(cfg config.Config, options lobby.Options) (httpapi.Realm, error) {
	realm := httpapi.Realm{Name: options.Realm}
	realm.Keys = signing.Ring{Configured: cfg.SigningKey, Shared: func() []byte { return realm.Lobby.Secret() }}

	admit, err := auth.NewAdmit(cfg.Auth, realm.Keys, options.Logger)
	if err != nil {
		return realm, err
	}
	options.Hooks.Admit = admit
	if options.Hooks.RatingOf, err = auth.NewRatingOf(cfg.Auth.Ratings, options.Realm); err != nil {
		return realm, err
	}

	if err := handoff.Install(&options.Hooks, cfg.Handoff, realm.Keys); err != nil {
		return realm, err
	}

	realm.Lobby, err = lobby.New(options)
	return realm, err
}
