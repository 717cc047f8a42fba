// Package program holds what Foyer's commands share: flags, signals, logging,
// listening, and reaching Redis.
package program

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/redis/go-redis/v9"
	"golang.org/x/sync/errgroup"

	"github.com/foyer/foyer/pkg/protocol"
)

// Main parses the command line into command and calls its Run method, with a
// context that ends at SIGINT or SIGTERM. A second signal kills the process.
func Main(name, description string, command any) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	go tendMemory(ctx)
	redis.SetLogger(redisLog{})
	parsed := kong.Parse(command, kong.Name(name), kong.Description(description),
		kong.ShortUsageOnError(), versionFlag(name), durationFlags, kong.BindTo(ctx, (*context.Context)(nil)))
	if err := parsed.Run(); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %s\n", name, errorText(err))
		os.Exit(1)
	}
}

// errorText returns an error's message for the terminal. It leaves out the protocol's
// bad-request code, which means nothing at a command line.
func errorText(err error) string {
	if refusal, ok := errors.AsType[*protocol.Error](err); ok && refusal.Code == protocol.BadRequest {
		return strings.Replace(err.Error(), refusal.Error(), refusal.Message, 1)
	}
	return err.Error()
}

// Deployment is the flags that say which deployment a command is part of.
type Deployment struct {
	Config string `env:"FOYER_CONFIG" placeholder:"FILE" help:"Config file, in YAML or JSON."`
	Redis  string `env:"FOYER_REDIS" placeholder:"URL" help:"Redis, as in redis://localhost:6379. Give a URL with a password in the variable, which process lists do not show."`
}

// Logging is the flags of a server's log.
type Logging struct {
	LogLevel  slog.Level `env:"FOYER_LOG_LEVEL" default:"info" help:"Least level to log: debug, info, warn or error."`
	LogFormat string     `env:"FOYER_LOG_FORMAT" default:"text" enum:"text,json" help:"Form of the log on standard error: text or json."`
}

// Logger returns the logger that the flags describe, and makes it the default.
func (l Logging) Logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: l.LogLevel}
	logger := slog.New(slog.NewTextHandler(os.Stderr, options))
	if l.LogFormat == "json" {
		logger = slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	slog.SetDefault(logger)
	return logger
}

// Task is a part of a program. It runs until its context ends.
type Task func(context.Context) error

// Run runs the tasks until ctx ends or one of them fails, and waits for all.
func Run(ctx context.Context, tasks ...Task) error {
	group, ctx := errgroup.WithContext(ctx)
	for _, task := range tasks {
		group.Go(func() error {
			if err := task(ctx); !errors.Is(err, context.Canceled) || ctx.Err() == nil {
				return err
			}
			return nil
		})
	}
	return group.Wait()
}
