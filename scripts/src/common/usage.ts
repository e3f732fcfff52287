import { readdirSync, readFileSync } from 'node:fs';

export function residentMiB(pid: number): number {
  return statusMiB(pid, 'VmRSS');
}

export function peakResidentMiB(pid: number): number {
  return statusMiB(pid, 'VmHWM');
}

/** User and system time, which Linux counts in steps of 10 ms. */
export function cpuMs(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ').at(-1)!.split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}

export function descriptorCount(pid: number): number {
  return readdirSync(`/proc/${pid}/fd`).length;
}

function statusMiB(pid: number, key: string): number {
  return Number(new RegExp(`${key}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024;
}
