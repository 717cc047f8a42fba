package main

import (
	"errors"
	"fmt"

	"github.com/foyer/foyer/internal/config"
)

type check struct {
	File string `arg:"" help:"Config file. The variables that it names must be set."`
}

func (c *check) Run() error {
	if c.File == "" {
		return errors.New("the file's name is empty")
	}
	cfg, err := config.Load(c.File)
	if err != nil {
		return err
	}
	fmt.Printf("%s is valid\n%s", c.File, cfg.Summary())
	return nil
}
