package web

import (
	"bytes"
	_ "embed"
	"encoding/hex"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/foyer/foyer/internal/config"
)

//go:embed page.html
var pageSource string

var pageTemplate = template.Must(template.New("page").Parse(pageSource))

// rightToLeft are the scripts in everyday use that run that way.
var rightToLeft = []string{"Arab", "Hebr", "Thaa", "Syrc", "Nkoo", "Adlm"}

// pageOf returns the screen's HTML, which has what a browser shows before any script has run.
func pageOf(s settings) ([]byte, error) {
	direction := "ltr"
	if script, _ := language.Make(s.Language).Script(); slices.Contains(rightToLeft, script.String()) {
		direction = "rtl"
	}
	var page bytes.Buffer
	err := pageTemplate.Execute(&page, struct {
		settings
		Direction string
	}{s, direction})
	return page.Bytes(), err
}

// colorsOf returns a style sheet that sets the variables of theme.css.
func colorsOf(colors map[string]config.Color) []byte {
	sheet := []byte(":root {\n")
	for _, name := range slices.Sorted(maps.Keys(colors)) {
		sheet = fmt.Appendf(sheet, "  --%s: %s;\n", name, colors[name])
	}
	if isLight(colors["background"]) {
		sheet = append(sheet, "  color-scheme: light;\n"...)
	}
	return append(sheet, "}\n"...)
}

// isLight reports whether a colour's luma, by Rec. 601, is over half.
func isLight(color config.Color) bool {
	digits := strings.TrimPrefix(string(color), "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	rgb, _ := hex.DecodeString(digits) // the config has checked it
	return len(rgb) == 3 && 0.299*float64(rgb[0])+0.587*float64(rgb[1])+0.114*float64(rgb[2]) > 127
}

// policyOf returns the screen's Content-Security-Policy. Each site that the config names is let in
// only for what it was named for.
func policyOf(screen config.Screen) string {
	sources := func(addresses ...string) string {
		origins := slices.Clone(screen.Origins)
		for _, address := range addresses {
			origins = append(origins, config.OriginOf(address))
		}
		slices.Sort(origins)
		list := "'self'"
		for _, origin := range slices.Compact(origins) {
			list = strings.TrimSpace(list + " " + string(origin))
		}
		return list
	}
	others := "'none'"
	if screen.Script != "" {
		others = sources() // for the fonts, sounds and frames of a game
	}
	return fmt.Sprintf("default-src %s; script-src %s; style-src %s; img-src %s; connect-src %s; object-src 'none'; %s",
		others, sources(screen.Script), sources(), sources(screen.Logo), sources(slices.Collect(maps.Values(screen.Pings))...), lockdown)
}
