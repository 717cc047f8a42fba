package web

import (
	"cmp"

	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/web/texts"
)

// settings are the parts of the config that the page needs and the protocol does not carry. They
// are public. screen/settings.js has the same type for the page.
type settings struct {
	Guests   bool                        `json:"guests"`
	Version  string                      `json:"version,omitempty"`
	Profiles map[string]map[string]int64 `json:"profiles,omitempty"`

	Title     string            `json:"title"`
	Logo      string            `json:"logo"`
	Script    string            `json:"script,omitempty"`
	Language  string            `json:"language"`
	Texts     map[string]string `json:"texts"`
	Hide      []string          `json:"hide,omitempty"`
	Pings     map[string]string `json:"pings,omitempty"`
	NameClaim string            `json:"nameClaim,omitempty"`

	Presence      bool     `json:"presence"`
	Queries       []string `json:"queries,omitempty"`
	MaxPlayers    int      `json:"maxPlayers"`
	MaxSpectators int      `json:"maxSpectators"`
	MaxName       int      `json:"maxName"`
	MaxChat       int      `json:"maxChat"`

	Modes map[string]modeSettings `json:"modes"`
	// Personal asks for the attributes that no mode needs.
	Personal []question `json:"personal,omitempty"`
	Dev      *Dev       `json:"dev,omitempty"`
}

type modeSettings struct {
	// Pool names the mode's ratings. Modes with one pool have one leaderboard.
	Pool      string     `json:"pool"`
	Questions []question `json:"questions,omitempty"`
}

// Dev is what `gateway --dev` adds to the screen. With it, each tab is a player of its own, and a
// stand-in plays the game.
type Dev struct {
	Friends []Friend `json:"friends"`
}

// Friend is an entry in every player's list of friends.
type Friend struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

func settingsOf(cfg config.Config, dev *Dev) settings {
	s := settings{
		Guests: cfg.Auth.Guests, Profiles: cfg.Profiles,
		Title: cmp.Or(cfg.Screen.Title, "Lobby"), Language: cfg.Screen.Language, Texts: texts.With(cfg.Screen.Texts),
		Hide: cfg.Screen.Hide, Pings: cfg.Screen.Pings,
		Presence: cfg.Presence, Queries: cfg.PlayerQueries,
		MaxPlayers: cfg.MaxRoomPlayers, MaxSpectators: cfg.MaxRoomSpectators, MaxName: cfg.NameMax, MaxChat: cfg.ChatMax,
		Modes: map[string]modeSettings{}, Personal: personalQuestions(cfg), Dev: dev,
	}
	if len(cfg.Versions) > 0 {
		s.Version = cfg.Versions[0]
	}
	if claim := cfg.Auth.Claims.Name; claim != config.NoClaim {
		s.NameClaim = cmp.Or(claim, "name")
	}
	for i := range cfg.Modes {
		mode := &cfg.Modes[i]
		s.Modes[mode.ID] = modeSettings{Pool: mode.Pool(), Questions: questionsOf(cfg, mode)}
	}
	return s
}
