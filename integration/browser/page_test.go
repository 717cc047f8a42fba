// Package browser tests the lobby screen in headless Chromium, against the real programs.
package browser

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"github.com/foyer/foyer/integration/rig"
	"github.com/foyer/foyer/internal/testkit/testenv"
)

var shots = flag.String("shots", "", "a directory for screenshots of each screen at each width")

func TestMain(m *testing.M) {
	rig.HoldNetwork()
	os.Exit(rig.Main(m))
}

// startBrowser returns the context of a Chromium that ends with the test.
func startBrowser(t *testing.T, extra ...chromedp.ExecAllocatorOption) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		path, err = exec.LookPath("google-chrome")
	}
	if err != nil {
		testenv.Skip(t, "the lobby screen in a browser: chromium is not on PATH")
	}
	// A container has no room for the sandbox, and these pages are our own.
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.NoSandbox, chromedp.DisableGPU,
		chromedp.Flag("force-prefers-reduced-motion", true))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), append(options, extra...)...)
	t.Cleanup(stop)
	browser, quit := chromedp.NewContext(allocator)
	t.Cleanup(quit)
	rig.Must(t, chromedp.Do(browser))
	return browser
}

// page is one player's tab. Any error in its console fails the test.
type page struct {
	t   *testing.T
	ctx context.Context
}

// open opens a page in a new tab. A failed request fails the test, unless its log entry
// contains one of the expected texts.
func open(browser context.Context, t *testing.T, url string, expected ...string) *page {
	t.Helper()
	ctx, closeTab := chromedp.NewContext(browser, chromedp.WithNewWindow(true), chromedp.WithListener(func(event any) {
		switch e := event.(type) {
		case *runtime.EventExceptionThrown:
			t.Errorf("the page threw %s", asJSON(e.ExceptionDetails))
		case *runtime.EventConsoleAPICalled:
			if e.Type != runtime.ConsoleAPICalledTypeDebug { // where the screen leaves the cause of a refusal for developers
				t.Errorf("the page logged %s", asJSON(e.Args))
			}
		case *log.EventEntryAdded:
			isExpected := slices.ContainsFunc(expected, func(text string) bool { return strings.Contains(e.Entry.Text, text) })
			if e.Entry.Level == "error" && !isExpected {
				t.Errorf("the browser logged %s (%s)", e.Entry.Text, e.Entry.URL)
			}
		}
	}))
	p := &page{t, ctx}
	t.Cleanup(func() {
		if t.Failed() {
			text, _ := run(p, chromedp.Evaluate[string](`document.body.innerText`))
			t.Logf("a page shows:\n%s", text)
		}
		closeTab()
	})
	rig.Must(t, chromedp.Do(ctx)) // The tab lives as long as the context of its first action.
	p.do(chromedp.EmulateViewport(wide, 800), chromedp.Navigate(url))
	return p
}

func asJSON(value any) []byte {
	text, _ := json.Marshal(value)
	return text
}

func (p *page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	_, err := run(p, chromedp.Steps(steps...))
	rig.Must(p.t, err)
}

// run bounds an action, so that a browser that hangs fails the step that met it.
func run[T any](p *page, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(p.ctx, 30*time.Second)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// await returns the value of a script once that is not the zero value. The
// script's %s take the arguments as JSON.
func await[T comparable](p *page, script string, args ...any) (value T) {
	p.t.Helper()
	for i, arg := range args {
		args[i] = asJSON(arg)
	}
	script = fmt.Sprintf(script, args...)
	rig.Eventually(p.t, func() (err error) {
		var zero T
		value, err = run(p, chromedp.Evaluate[T](script))
		if err == nil && value == zero {
			err = fmt.Errorf("nothing comes of %s", script)
		}
		return err
	})
	return value
}

// see waits for an element whose text includes some, and returns all its text.
func (p *page) see(selector, text string) string {
	p.t.Helper()
	return await[string](p, `[...document.querySelectorAll(%s)].map((e) => e.textContent).find((text) => text.includes(%s)) ?? ''`, selector, text)
}

func (p *page) seeNo(selector string) {
	p.t.Helper()
	await[bool](p, `!document.querySelector(%s)`, selector)
}

// click uses the mouse on the control with this label, once it is enabled and uncovered. If the control
// has moved by the time of the click, that click is stopped and another is made.
func (p *page) click(label string) {
	p.t.Helper()
	for {
		at := await[struct{ X, Y float64 }](p, `(() => {
			const controls = (document.querySelector('dialog[open]') ?? document).querySelectorAll('button:enabled, label, input:enabled');
			const control = [...controls].find((e) => (e.ariaLabel ?? e.textContent) === %s);
			if (!control) return {};
			control.scrollIntoView({block: 'nearest'});
			const box = control.getBoundingClientRect(), X = box.x + box.width / 2, Y = box.y + box.height / 2;
			if (!control.contains(document.elementFromPoint(X, Y))) return {};
			window.missed = true;
			window.aim?.abort();
			window.aim = new AbortController();
			addEventListener('click', (event) => {
				window.missed = !control.contains(event.target);
				if (window.missed) event.preventDefault(), event.stopPropagation();
			}, {capture: true, once: true, signal: window.aim.signal});
			return {X, Y};
		})()`, label)
		p.do(chromedp.MouseClickXY(at.X, at.Y))
		if await[string](p, `window.missed ? 'missed' : 'hit'`) == "hit" { // also after a reload
			return
		}
	}
}

// fill types over what a field holds. A "\r" is the Enter key.
func (p *page) fill(name, keys string) {
	p.t.Helper()
	await[bool](p, `((input) => (input?.focus(), input?.select(), input === document.activeElement))(document.querySelector(%s))`, "input[name="+name+"]")
	p.do(chromedp.KeyEvent(keys))
}

// followToken puts a token in the address, and waits until the page has loaded again because of it.
func (p *page) followToken(token string) {
	p.t.Helper()
	await[bool](p, `(window.replaced = true, location.hash = %s, true)`, "token="+token)
	await[bool](p, `!window.replaced`)
}

// choose picks a value in a list of options.
func (p *page) choose(name, value string) {
	p.t.Helper()
	await[bool](p, `((list, value) => {
		if (!list || ![...list.options].some((option) => option.value === value)) return false;
		list.value = value;
		return ['input', 'change'].every((type) => list.dispatchEvent(new Event(type, {bubbles: true})));
	})(document.querySelector(%s), %s)`, "select[name="+name+"]", value)
}

// The widths of a laptop's window and of a small phone.
const wide, narrow = 1280, 360

// flaws lists what is wrong with the layout: whatever is wider than its place, a word of ordinary
// length that is broken over two lines, and a control that a screen reader has no name for.
const flaws = `(() => {
	const found = [];
	for (const e of [document.documentElement, ...document.querySelectorAll('dialog, .panel, .mode, .top')]) {
		if (e.scrollWidth > e.clientWidth + 1) found.push('too wide: ' + e.tagName + '.' + e.className);
	}
	const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), range = new Range();
	while (texts.nextNode()) {
		if (!texts.currentNode.parentElement.closest('h1, h2, h3, button, th') || texts.currentNode.parentElement.closest('.name')) continue;
		for (const {0: word, index} of texts.currentNode.data.matchAll(/(?<!\S)\p{L}{2,12}(?!\S)/gu)) {
			range.setStart(texts.currentNode, index);
			range.setEnd(texts.currentNode, index + word.length);
			if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) found.push('broken: ' + word);
		}
	}
	for (const e of document.querySelectorAll('button, input, select, dialog')) {
		if (!e.ariaLabel && !e.hasAttribute('aria-labelledby') && !e.labels?.length && !(e.tagName === 'BUTTON' && e.textContent.trim())) found.push('unnamed: ' + e.outerHTML);
	}
	return found.join('; ');
})()`

// look checks the screen at each width from a phone's to a large monitor's, and saves it if -shots says where.
func (p *page) look(name string) {
	p.t.Helper()
	for _, width := range []int64{narrow, 768, 1920, wide} {
		p.do(chromedp.EmulateViewport(width, 800))
		await[bool](p, `innerWidth === %s`, width)
		found, err := run(p, chromedp.Evaluate[string](flaws))
		if err != nil || found != "" {
			p.t.Errorf("%s at %d pixels: %s %v", name, width, found, err)
		}
		if *shots != "" {
			image, err := run(p, chromedp.FullScreenshot(100))
			rig.Must(p.t, err)
			rig.Must(p.t, os.WriteFile(filepath.Join(*shots, fmt.Sprintf("%s-%d.png", name, width)), image, 0o600))
		}
	}
}
