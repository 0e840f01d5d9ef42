package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// sample is what one run of a program cost.
type sample struct {
	codes                        int
	elapsed                      time.Duration
	program, postgres, simulator time.Duration // CPU time
	wal, memory, disk            int64
}

func (s sample) rate() float64 { return float64(s.codes) / s.elapsed.Seconds() }

// followedBy returns the cost of two runs together, for the codes of the second.
func (s sample) followedBy(next sample) sample {
	next.elapsed += s.elapsed
	next.program += s.program
	next.postgres += s.postgres
	next.simulator += s.simulator
	next.wal += s.wal
	next.memory = max(next.memory, s.memory)
	return next
}

// measure does a checkpoint, runs a program that handles the given number of codes, and returns
// the program's cost and output.
func (d database) measure(cmd *exec.Cmd, codes int) (sample, []byte) {
	return d.measureExit(cmd, codes, 0)
}

// measureExit is measure for a program that must end with the given exit code.
func (d database) measureExit(cmd *exec.Cmd, codes, exitCode int) (sample, []byte) {
	d.exec("CHECKPOINT")
	lsn := queryValue[string](d, "SELECT pg_current_wal_insert_lsn()::text")
	s := sample{codes: codes, postgres: -d.postgresCPU(), simulator: -cpuOf(os.Getpid())}
	var log bytes.Buffer
	out := must(os.Create(filepath.Join(d.dir, "output"))) // The reader of a pipe would take CPU time from the program.
	defer out.Close()
	cmd.Stdout, cmd.Stderr = out, &log

	start := time.Now()
	mustSucceed(cmd.Start())
	peak := watchMemory(cmd.Process.Pid)
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitCode {
		panic(fmt.Sprintf("%v: %v\n%s", cmd.Args, err, &log))
	}
	s.elapsed = time.Since(start)
	s.memory = <-peak
	s.program = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	s.simulator += cpuOf(os.Getpid())
	s.postgres += d.postgresCPU()
	s.wal = queryValue[int64](d, "SELECT (pg_current_wal_insert_lsn() - $1::pg_lsn)::bigint", lsn)
	s.disk = queryValue[int64](d, "SELECT pg_database_size(current_database())")
	return s, must(os.ReadFile(out.Name()))
}

// watchMemory sends a process's peak memory after the process has ended. It polls, because
// the peak in a child's rusage starts at the peak of its parent.
func watchMemory(pid int) <-chan int64 {
	peak := make(chan int64)
	go func() {
		var highest uint64
		for ; syscall.Kill(pid, 0) == nil; time.Sleep(50 * time.Millisecond) {
			if process, err := procfs.NewProc(pid); err == nil {
				status, _ := process.NewStatus()
				highest = max(highest, status.VmHWM)
			}
		}
		peak <- int64(highest)
	}()
	return peak
}

const clockTick = 10 * time.Millisecond

func cpuOf(pid int) time.Duration {
	stat := must(must(procfs.NewProc(pid)).Stat())
	return time.Duration(stat.UTime+stat.STime) * clockTick
}

// postgresCPU returns the CPU time of all the server's processes, including those that have ended.
func (e *env) postgresCPU() (total time.Duration) {
	time.Sleep(100 * time.Millisecond) // A backend that ends during the count would be missed.
	for _, process := range must(procfs.AllProcs()) {
		if stat, err := process.Stat(); err == nil && (stat.PID == e.postmaster || stat.PPID == e.postmaster) {
			total += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * clockTick
		}
	}
	return total
}

// quantile returns the value that the share q of the values do not exceed.
func quantile[T cmp.Ordered](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[min(int(q*float64(len(values))), len(values)-1)]
}

func printHeader() {
	fmt.Println("| | Codes a second | Range | WAL per code, B | CPU per code, µs: program + PostgreSQL + simulator | Memory, MB | Disk, MB |")
	fmt.Println("|---|---|---|---|---|---|---|")
}

// printRow prints the medians of the samples, and returns the median rate.
func printRow(name string, samples ...sample) float64 {
	quantileOf := func(q float64, figure func(sample) float64) float64 {
		var values []float64
		for _, s := range samples {
			values = append(values, figure(s))
		}
		return quantile(values, q)
	}
	perCode := func(total func(sample) int64) float64 {
		return quantileOf(0.5, func(s sample) float64 { return float64(total(s)) / float64(s.codes) })
	}
	fmt.Printf("| %s | %.0f | %.0f–%.0f | %.0f | %.1f + %.1f + %.1f | %.0f | %.0f |\n", name,
		quantileOf(0.5, sample.rate), quantileOf(0, sample.rate), quantileOf(1, sample.rate),
		perCode(func(s sample) int64 { return s.wal }),
		perCode(func(s sample) int64 { return s.program.Microseconds() }),
		perCode(func(s sample) int64 { return s.postgres.Microseconds() }),
		perCode(func(s sample) int64 { return s.simulator.Microseconds() }),
		quantileOf(0.5, func(s sample) float64 { return float64(s.memory) / 1e6 }),
		quantileOf(0.5, func(s sample) float64 { return float64(s.disk) / 1e6 }))
	return quantileOf(0.5, sample.rate)
}

// repeat does one warm-up run, and returns the samples of the runs after it.
func (d database) repeat(run func() sample) (samples []sample) {
	for range 1 + d.runs {
		samples = append(samples, d.afterVacuum(run))
	}
	return samples[1:]
}

func (d database) afterVacuum(run func() sample) sample {
	d.exec("VACUUM ANALYZE") // In production, autovacuum has a whole day between two runs.
	return run()
}
