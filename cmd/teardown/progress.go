package main

import (
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/teardownlint/teardown/internal/finding"
	"github.com/teardownlint/teardown/internal/output/render"
)

const (
	progressDelay    = 400 * time.Millisecond // a quick run shows none
	progressInterval = 100 * time.Millisecond
	clearLine        = "\r\x1b[K"
)

// progressLine is one line on the terminal that is redrawn in place.
type progressLine struct {
	mutex       sync.Mutex
	stage       string
	done, total int
	began       time.Time // the stage
}

// startProgress returns a nil Progress if standard error is no terminal. stop erases the line.
func startProgress() (progress finding.Progress, stop func()) {
	if !isTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return nil, func() {}
	}
	line, quit := &progressLine{stage: "reading"}, make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		start := time.Now()
		for wait := progressDelay; ; wait = progressInterval {
			select {
			case <-time.After(wait):
				fmt.Fprint(os.Stderr, clearLine, line.text(time.Since(start)))
			case <-quit:
				if wait != progressDelay {
					fmt.Fprint(os.Stderr, clearLine)
				}
				return
			}
		}
	})
	return line.set, func() { close(quit); drawing.Wait() }
}

func (p *progressLine) set(stage string, done, total int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if stage != p.stage {
		p.began = time.Now()
	}
	p.stage, p.done, p.total = stage, done, total
}

func (p *progressLine) text(elapsed time.Duration) string {
	const barWidth = 20
	p.mutex.Lock()
	defer p.mutex.Unlock()
	text := fmt.Sprintf("%3.0f s  %s", elapsed.Seconds(), render.Printable(p.stage))
	if p.total > 0 {
		filled := barWidth * min(max(p.done, 0), p.total) / p.total
		text += fmt.Sprintf(" [%-*s] %d/%d", barWidth, strings.Repeat("=", filled), p.done, p.total)
	}
	return text + estimate(p.done, p.total, time.Since(p.began))
}

// estimate says how long the rest of a stage takes at its pace so far, once that means something.
func estimate(done, total int, spent time.Duration) string {
	const leastSpent, leastShare = 3 * time.Second, 50
	if spent < leastSpent || done <= total/leastShare || done >= total {
		return ""
	}
	left := spent.Seconds() * float64(total-done) / float64(done)
	if left < 90 {
		return fmt.Sprintf(", about %.0f s more", math.Ceil(left))
	}
	return fmt.Sprintf(", about %.0f min more", left/60)
}
