package program

import (
	"fmt"
	"reflect"
	"time"

	"github.com/alecthomas/kong"

	"github.com/foyer/foyer/internal/config"
)

// durationFlags has flags take durations as the config does, days included.
var durationFlags = kong.TypeMapper(reflect.TypeFor[time.Duration](), kong.MapperFunc(decodeDuration))

func decodeDuration(ctx *kong.DecodeContext, flag reflect.Value) error {
	var text string
	if err := ctx.Scan.PopValueInto("duration", &text); err != nil {
		return err
	}
	d, err := config.ParseDuration(text)
	if err != nil {
		return fmt.Errorf("must be %s, not %.40q", config.DurationHelp, text)
	}
	flag.SetInt(int64(d))
	return nil
}
