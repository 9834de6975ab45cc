//go:build linux

package main

import (
	"fmt"
	"io"
	"runtime"
	"text/tabwriter"
)

func printReport(out io.Writer, p *plan, rounds int) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, note := range p.notes {
		fmt.Fprintln(table, note)
	}
	fmt.Fprintf(table, "%d cores; medians of %d rounds\n", runtime.NumCPU(), rounds)

	fmt.Fprintln(table, "\ncommand\tCPU s\twall s\twall range\tpeak MiB\tlast line of output")
	for _, j := range p.jobs {
		m, walls := j.median(), j.sorted(func(s sample) float64 { return s.wall })
		fmt.Fprintf(table, "%s\t%.2f\t%.2f\t%.2f-%.2f\t%.0f\t%.100s\n", j.name, m.cpu, m.wall, walls[0], walls[len(walls)-1], m.memory, j.lastLine)
	}

	fmt.Fprintln(table, "\nratio\tCPU\twall\tmemory")
	for _, r := range p.ratios {
		of, to, name := r.of.median(), r.to.median(), r.of.name+" / "+r.to.name
		if r.perLine {
			of, to, name = p.perMillionLines(r.of), p.perMillionLines(r.to), name+", per line"
		}
		fmt.Fprintf(table, "%s\t%.3g\t%.3g\t%.3g\n", name, of.cpu/to.cpu, of.wall/to.wall, of.memory/to.memory)
	}

	// Go packages also pay for their dependencies, whose lines are not counted.
	if p.opts.lang == "c" && len(p.lines) > 0 {
		fmt.Fprintln(table, "\nper million lines\tCPU s\twall s\tpeak MiB")
		for _, j := range p.jobs {
			if p.lines[j] > 0 {
				m := p.perMillionLines(j)
				fmt.Fprintf(table, "%s\t%.1f\t%.1f\t%.0f\n", j.name, m.cpu, m.wall, m.memory)
			}
		}
	}
	return table.Flush()
}

func (p *plan) perMillionLines(j *job) sample {
	m, millions := j.median(), float64(p.lines[j])/1e6
	return sample{cpu: m.cpu / millions, wall: m.wall / millions, memory: m.memory / millions}
}
