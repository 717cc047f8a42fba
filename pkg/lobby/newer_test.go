package lobby_test

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"

	"github.com/foyer/foyer/pkg/lobby/internal/codec"
	"github.com/foyer/foyer/pkg/lobby/internal/record"
)

// These tests plant what a newer version might store. integration/upgrade_test.go builds one.

// newerField is encoded as the field 60, which no type has.
var newerField = func() codec.Unknown {
	type newer struct {
		codec.Unknown
		Text string `field:"60"`
	}
	var older struct{ codec.Unknown }
	if err := codec.Unmarshal(codec.Marshal(&newer{Text: "newer"}), &older); err != nil {
		panic(err)
	}
	return older.Unknown
}()

// eachUnknown visits the place for unknown fields of a record, and of every struct in it.
func eachUnknown(v reflect.Value, path string, visit func(path string, unknown reflect.Value)) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[codec.Unknown]() {
			visit(path, v)
		}
	case reflect.Pointer:
		if !v.IsNil() {
			eachUnknown(v.Elem(), path, visit)
		}
	case reflect.Struct:
		for field, value := range v.Fields() {
			eachUnknown(value, path+"."+field.Name, visit)
		}
	case reflect.Slice:
		for i := range v.Len() {
			eachUnknown(v.Index(i), fmt.Sprint(path, ".", i), visit)
		}
	}
}

// eachRecord visits the small records of the kinds that this version knows.
func (c *cluster) eachRecord(visit func(rec record.Record, version string)) {
	all := c.dump()
	for key, value := range all {
		if name, isRecord := strings.CutPrefix(key, recordPrefix); isRecord && record.Schema.Knows(name) && all[bodyPrefix+name] == "" {
			rec, err := record.Schema.Decode(name, []byte(value[versionBytes:]))
			c.must(err)
			visit(rec, value[:versionBytes])
		}
	}
}

func TestWhatANewerVersionStoredSurvivesPlay(t *testing.T) {
	onBoth(t, func(t *testing.T, c *cluster) {
		f, client, ctx := thaw(c, "format2.json"), c.options(c.url).Redis, t.Context()
		planted, versions := map[string]bool{}, map[string]string{}
		c.eachRecord(func(rec record.Record, version string) {
			eachUnknown(reflect.ValueOf(rec), rec.Key(), func(path string, unknown reflect.Value) {
				planted[path] = true
				unknown.SetString(string(newerField))
			})
			if format, ok := rec.(*record.Format); ok {
				format.Kinds = append(format.Kinds, "pet")
			}
			versions[rec.Key()] = version
			c.must(client.Set(ctx, recordPrefix+rec.Key(), version+string(codec.Marshal(rec)), 0).Err())
		})
		c.must(client.Set(ctx, recordPrefix+"pet/rex", "version!anything", 0).Err())
		for _, index := range []string{"pets", "deadlines/pet"} {
			c.must(client.ZAdd(ctx, "foyer:{main}:i:"+index, redis.Z{Score: 1, Member: "pet/rex"}).Err())
		}
		before := c.dump()

		playOn(c, f)

		after := c.dump()
		for key, value := range before {
			if strings.Contains(key, "pet") && after[key] != value {
				t.Errorf("%s was changed or removed", key)
			}
		}
		rewritten := 0
		c.eachRecord(func(rec record.Record, version string) {
			if was := versions[rec.Key()]; was != "" && was != version {
				rewritten++
			}
			eachUnknown(reflect.ValueOf(rec), rec.Key(), func(path string, unknown reflect.Value) {
				if planted[path] && unknown.Len() == 0 && !madeAfresh.MatchString(path) {
					t.Errorf("%s has lost the newer field", path)
				}
			})
		})
		if rewritten < 15 {
			t.Errorf("play rewrote only %d of the records", rewritten)
		}
	})
}

// madeAfresh are the values that play replaces as a whole, so that nothing of the old one applies.
// The barrier signs in anew, which begins its answers again.
var madeAfresh = regexp.MustCompile(`\.(Timer|Route|Task)\.Unknown$|^player/barrier1\.Answers`)
