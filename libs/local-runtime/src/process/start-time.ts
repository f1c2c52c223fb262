import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';

/** Index in /proc/PID/stat, counted from the state field. */
const startTimeIndex = 19;

/** Distinguishes processes with the same `pid`. Undefined for an exited or zombie process. */
export function getProcessStartTime(pid: number): string | undefined {
  const [state, startTime] = process.platform === 'linux' ? readProcStat(pid) : queryPs(pid);
  return state && !/^[ZX]/.test(state) ? startTime : undefined;
}

function readProcStat(pid: number): [state?: string, start?: string] {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    const boot = readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim();
    return [fields[0], `${boot} ${fields[startTimeIndex]}`];
  } catch {
    return [];
  }
}

function queryPs(pid: number): [state?: string, start?: string] {
  const { stdout } = spawnSync('/bin/ps', ['-o', 'state=,lstart=', '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'GMT' },
  });
  const [state, ...startTime] = stdout.trim().split(/\s+/);
  return [state, startTime.join(' ')];
}
