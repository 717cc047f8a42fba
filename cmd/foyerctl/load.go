package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/foyer/foyer/internal/auth"
	"github.com/foyer/foyer/internal/config"
	"github.com/foyer/foyer/internal/program"
	"github.com/foyer/foyer/internal/tools/load"
	"github.com/foyer/foyer/internal/tools/sim/population"
	"github.com/foyer/foyer/pkg/game"
	"github.com/foyer/foyer/pkg/lobby"
)

type loadTest struct {
	Scenario string   `arg:"" enum:"idle,rooms,talk,queue,watch,storm,parties,presence" help:"idle: players who do nothing. rooms: chat and ready flags in rooms of four. talk: chat, signals and relays in rooms of four. queue: from ticket to result. watch: rooms that change, and watchers. storm: all reconnect at once. parties: chat and promotions in parties of four. presence: players who watch each other open and leave rooms."`
	URL      []string `default:"ws://127.0.0.1:8080/v1/ws" help:"A gateway's socket. May be repeated; storm moves players from the first to the others."`
	Admin    []string `placeholder:"URL" help:"A gateway's admin port, as in http://127.0.0.1:9090, to finish games and read its CPU and memory. May be repeated."`
	Matcher  []string `placeholder:"URL" help:"A matcher's admin port, to read its CPU and memory. May be repeated."`
	AdminKey string   `env:"FOYER_ADMIN_KEY" help:"The admin key. By default the config's."`
	program.Deployment

	Players    int             `default:"200" help:"How many connect. In watch, how many host a room."`
	Rate       float64         `default:"100" help:"Commands, tickets or changes a second."`
	For        time.Duration   `default:"10s" help:"How long to keep that up."`
	Mode       string          `default:"duel" help:"The mode of queue. No other players may be in it."`
	Parties    map[int]float64 `mapsep:"," placeholder:"1=70,2=30" help:"Weights of party sizes, in queue. By default all have the mode's least size."`
	Population string          `placeholder:"FILE" help:"A population file as simulate takes it, for the parties and attributes in queue."`
	Together   bool            `help:"In queue, all of a match accept at the same instant."`
	Watchers   int             `default:"100" help:"How many watch the list, in watch."`
	Friends    int             `default:"100" help:"How many others each player watches, in presence."`
	JSON       bool            `help:"Print the report as JSON."`
}

// Help adds to what --help says.
func (*loadTest) Help() string {
	return `Aim it only at a cluster of your own that no real players use: it makes players, rooms and ratings there.
Players are guests, or are signed in with the jwtSecret of --config. With --redis it reports Redis's CPU and memory too.
It exits with 1 if anything failed.`
}

func (l *loadTest) Run(ctx context.Context) error {
	switch {
	case l.Players < 1 || l.Players > 1_000_000 || l.Watchers < 0 || l.Watchers > 1_000_000:
		return errors.New("--players must be from 1, and --watchers from 0, to 1000000")
	case !(l.Rate > 0) || l.For <= 0 || l.For > 24*time.Hour || l.Rate*l.For.Seconds() > 50e6:
		return errors.New("--rate and --for must be more than 0, and come to at most 50 million operations and 24h")
	}
	cfg, err := config.Load(l.Config)
	if err != nil {
		return err
	}
	target := l.target(cfg)
	if l.Redis != "" {
		target.Redis, err = program.ConnectRedis(ctx, l.Redis)
		if err != nil {
			return err
		}
		defer target.Redis.Close()
	}
	report, err := l.play(ctx, cfg.Config, target, load.Shape{Players: l.Players, Rate: l.Rate, Duration: l.For})
	if err != nil {
		return err
	}
	if l.JSON {
		err = json.NewEncoder(os.Stdout).Encode(report)
	} else {
		_, err = fmt.Print(report)
	}
	if err == nil && len(report.Errors) > 0 {
		return errors.New("some operations failed")
	}
	return err
}

func (l *loadTest) target(cfg config.Config) load.Target {
	target := load.Target{
		Gateways: l.URL, Admins: l.Admin, AdminKey: cmp.Or(l.AdminKey, cmp.Or(cfg.AdminKey...)), Processes: map[string]string{}, Progress: os.Stderr,
		Measuring: func() { fmt.Fprintln(os.Stderr, "all in place") },
	}
	if len(cfg.Auth.JWTSecret) > 0 {
		target.Token = func(player string) (string, error) { return auth.Mint(cfg.Auth, lobby.Identity{ID: player}, time.Hour) }
	}
	for kind, ports := range map[string][]string{"gateway": l.Admin, "matcher": l.Matcher} {
		for i, port := range ports {
			base, _, _ := strings.Cut(port, "?")
			target.Processes[fmt.Sprint(kind, " ", i+1)] = strings.TrimSuffix(base, "/") + "/metrics"
		}
	}
	return target
}

func (l *loadTest) play(ctx context.Context, rules game.Config, target load.Target, shape load.Shape) (load.Report, error) {
	switch l.Scenario {
	case "idle":
		return load.Idle(ctx, target, shape)
	case "rooms":
		return load.Rooms(ctx, target, shape)
	case "talk":
		return load.Talk(ctx, target, shape)
	case "queue":
		parties, err := l.parties(rules)
		if err != nil {
			return load.Report{}, err
		}
		return load.Queue(ctx, target, shape, load.Matches{Mode: l.Mode, Together: l.Together, Parties: parties})
	case "watch":
		return load.Watch(ctx, target, shape, l.Watchers)
	case "parties":
		return load.Groups(ctx, target, shape, load.Party)
	case "presence":
		return load.Presence(ctx, target, shape, load.Friends{Watched: l.Friends})
	default:
		return load.Storm(ctx, target, shape, nil)
	}
}

// parties draws who queues, as the simulator would: with the attributes that the mode's rules read.
func (l *loadTest) parties(rules game.Config) (parties [][]game.Attributes, err error) {
	mode := rules.Mode(l.Mode)
	if mode == nil && (l.Population != "" || len(l.Parties) > 0) {
		return nil, fmt.Errorf("--parties and --population need a --config that has the mode %s", l.Mode)
	} else if mode == nil {
		return nil, nil
	}
	flags := populationFlags{Population: l.Population, Parties: l.Parties}
	people, err := flags.load([][]variant{{{config: rules}}}, false)
	if err != nil {
		return nil, err
	}
	if people.Parties == nil && len(mode.PartySizes) > 0 {
		people.Parties = population.Weights[int]{slices.Min(mode.PartySizes): 1}
	} else if people.Parties == nil {
		people.Parties = population.Weights[int]{1: 1}
	}
	people.Rate, people.Duration = new(50.0), 2*time.Minute // some thousands, which a larger run repeats
	crowd, err := people.Generate(rules.Attributes, *mode)
	for _, ticket := range crowd.Tickets {
		if mode.Check(ticket) != nil { // The cluster would refuse it too.
			continue
		}
		var party []game.Attributes
		for _, p := range ticket.Players {
			party = append(party, p.Attributes)
		}
		parties = append(parties, party)
	}
	if err == nil && parties == nil {
		err = fmt.Errorf("mode %s takes none of these parties: %w", l.Mode, mode.Check(crowd.Tickets[0]))
	}
	return parties, err
}
