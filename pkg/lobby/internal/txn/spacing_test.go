package txn

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

// rounds takes a committer's rounds as Run does, each of which lasts some time, until the test ends.
func rounds(t *testing.T, lasts time.Duration, took func([]*Job[plainTx])) *Committer[plainTx] {
	c := NewCommitter[plainTx](nil, nil)
	c.SetSpacing(Spacing{Patient: 20 * time.Millisecond})
	ctx, stop := context.WithCancel(t.Context())
	done := make(chan struct{})
	t.Cleanup(func() { stop(); <-done })
	go func() {
		defer close(done)
		for c.awaitRound(ctx); ctx.Err() == nil; c.awaitRound(ctx) {
			jobs, _ := c.take(MaxRound, roundBudget)
			time.Sleep(lasts)
			took(jobs)
		}
	}()
	return c
}

func finish(jobs []*Job[plainTx]) {
	for _, job := range jobs {
		if job.Done != nil {
			job.Done(nil)
		}
	}
}

func TestABusyCommitterSpacesPatientJobsAndNoOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sizes := make(chan int, 10_000)
		c := rounds(t, 0, func(jobs []*Job[plainTx]) { sizes <- len(jobs); finish(jobs) })
		steadily := func(lasts time.Duration) (rounds int) {
			for range lasts / time.Millisecond {
				c.Submit(&Job[plainTx]{Patient: true})
				time.Sleep(time.Millisecond)
			}
			for ; len(sizes) > 0; <-sizes {
				rounds++
			}
			return rounds
		}
		steadily(time.Second + 5*time.Millisecond)
		if rounds := steadily(time.Second); rounds != 50 {
			t.Errorf("a second had %d rounds", rounds)
		}
		began := time.Now()
		if err := c.Do(t.Context(), Job[plainTx]{}); err != nil || time.Since(began) != 0 {
			t.Errorf("a prompt job waited %v: %v", time.Since(began), err)
		}
	})
}

func TestALoneClientIsHardlySlowed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, began := rounds(t, time.Millisecond, finish), time.Now()
		for range 1000 {
			_ = c.Do(t.Context(), Job[plainTx]{Patient: true})
		}
		if took := time.Since(began); took > 1100*time.Millisecond {
			t.Errorf("a second of rounds took %v", took)
		}
	})
}

func TestOnlyALastingOverloadShortensTheBacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := rounds(t, 10*time.Millisecond, finish)
		burst := func(jobs int) {
			for range jobs {
				c.Submit(&Job[plainTx]{})
			}
			synctest.Wait()
		}
		admitsBurst := func() bool {
			burst(4 * MaxRound)
			defer time.Sleep(3 * burstFor)
			return !c.Overloaded()
		}
		if !admitsBurst() {
			t.Error("a burst counts as an overload")
		}
		for began := time.Now(); time.Since(began) < 2*burstFor; {
			time.AfterFunc(time.Millisecond, func() { c.Submit(&Job[plainTx]{}) })
			c.ForEach(make([]string, 4*MaxRound), nil)
		}
		if !admitsBurst() {
			t.Error("background work counts as an overload")
		}
		for began := time.Now(); !c.Overloaded(); time.Sleep(10 * time.Millisecond) {
			burst(MaxRound + 10)
			if time.Since(began) > 2*burstFor {
				t.Fatal("a lasting backlog is no overload")
			}
		}
		time.Sleep(3 * burstFor)
		if !admitsBurst() {
			t.Error("the overload does not end")
		}
	})
}
