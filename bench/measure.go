package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
)

// sample is what one run of a program cost.
type sample struct {
	codes                        int
	elapsed                      time.Duration
	program, postgres, simulator time.Duration // of CPU
	wal, memory, disk            int64
}

func (s sample) rate() float64 { return float64(s.codes) / s.elapsed.Seconds() }

// measure runs a program over some codes after a checkpoint, and returns its output.
func (d database) measure(cmd *exec.Cmd, codes int) (sample, []byte) {
	d.exec("CHECKPOINT")
	lsn := value[string](d, "SELECT pg_current_wal_insert_lsn()::text")
	s := sample{codes: codes, postgres: -d.postgresCPU(), simulator: -cpuOf(os.Getpid())}
	var out, log bytes.Buffer
	cmd.Stdout, cmd.Stderr = &out, &log

	began := time.Now()
	ok(cmd.Start())
	peak := watchMemory(cmd.Process.Pid)
	if err := cmd.Wait(); err != nil {
		panic(fmt.Sprintf("%v: %v\n%s", cmd.Args, err, &log))
	}
	s.elapsed, s.memory = time.Since(began), <-peak
	s.program = cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
	s.simulator += cpuOf(os.Getpid())
	s.postgres += d.postgresCPU()
	s.wal = value[int64](d, "SELECT (pg_current_wal_insert_lsn() - $1::pg_lsn)::bigint", lsn)
	s.disk = value[int64](d, "SELECT pg_database_size(current_database())")
	return s, out.Bytes()
}

// watchMemory yields a process's peak once it has ended. The kernel's own figure for a
// child would start from its parent's.
func watchMemory(pid int) <-chan int64 {
	peak := make(chan int64)
	go func() {
		var most uint64
		for ; syscall.Kill(pid, 0) == nil; time.Sleep(50 * time.Millisecond) {
			if process, err := procfs.NewProc(pid); err == nil {
				status, _ := process.NewStatus()
				most = max(most, status.VmHWM)
			}
		}
		peak <- int64(most)
	}()
	return peak
}

const tick = 10 * time.Millisecond

func cpuOf(pid int) time.Duration {
	stat := must(must(procfs.NewProc(pid)).Stat())
	return time.Duration(stat.UTime+stat.STime) * tick
}

// postgresCPU is that of the server's processes, living and ended.
func (l *lab) postgresCPU() (total time.Duration) {
	time.Sleep(100 * time.Millisecond) // A backend that ends during the count would be missed.
	for _, process := range must(procfs.AllProcs()) {
		if stat, err := process.Stat(); err == nil && (stat.PID == l.postmaster || stat.PPID == l.postmaster) {
			total += time.Duration(int(stat.UTime+stat.STime)+stat.CUTime+stat.CSTime) * tick
		}
	}
	return total
}

// quantile returns the value that the share q of the values do not exceed.
func quantile[T cmp.Ordered](values []T, q float64) T {
	return slices.Sorted(slices.Values(values))[min(int(q*float64(len(values))), len(values)-1)]
}

func printHeader() {
	fmt.Println("| | Codes a second | Spread | WAL per code, B | CPU per code, µs: program + PostgreSQL + simulator | Memory, MB | Disk, MB |\n|---|---|---|---|---|---|---|")
}

// printRow prints the medians, and returns that of the rate.
func printRow(name string, samples ...sample) float64 {
	of := func(q float64, figure func(sample) float64) float64 {
		var values []float64
		for _, s := range samples {
			values = append(values, figure(s))
		}
		return quantile(values, q)
	}
	perCode := func(total func(sample) int64) float64 {
		return of(0.5, func(s sample) float64 { return float64(total(s)) / float64(s.codes) })
	}
	fmt.Printf("| %s | %.0f | %.0f–%.0f | %.0f | %.1f + %.1f + %.1f | %.0f | %.0f |\n", name,
		of(0.5, sample.rate), of(0, sample.rate), of(1, sample.rate),
		perCode(func(s sample) int64 { return s.wal }),
		perCode(func(s sample) int64 { return s.program.Microseconds() }),
		perCode(func(s sample) int64 { return s.postgres.Microseconds() }),
		perCode(func(s sample) int64 { return s.simulator.Microseconds() }),
		of(0.5, func(s sample) float64 { return float64(s.memory) / 1e6 }),
		of(0.5, func(s sample) float64 { return float64(s.disk) / 1e6 }))
	return of(0.5, sample.rate)
}

// repeat returns the samples of the measured runs. The one before them warms up.
func (d database) repeat(run func() sample) (samples []sample) {
	for range 1 + d.runs {
		d.exec("VACUUM ANALYZE") // as the day between two runs would
		samples = append(samples, run())
	}
	return samples[1:]
}
