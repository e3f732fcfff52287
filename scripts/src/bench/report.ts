import { median, percentile, rounded } from '../common/numbers';

/** Prints each figure as it comes, and keeps count of the targets. */
export class Report {
  private met = 0;
  private readonly missed: string[] = [];

  figure(name: string, value: number, unit: string): void {
    print(name, `${rounded(value)} ${unit}`);
  }

  /** The times of a peer or of the floor. Returns their median. */
  otherTimes(name: string, times: number[]): number {
    print(name, spread(times));
    return median(times);
  }

  /** Our own times, which must also be steady. Returns their median. */
  times(name: string, times: number[]): number {
    this.judge(name, spread(times), 'p95 ≤ 3x median', percentile(times, 0.95) <= 3 * median(times));
    return median(times);
  }

  atLeast(name: string, value: number, target: number, unit: string): void {
    this.judge(name, `${rounded(value)} ${unit}`, `≥ ${target}`, value >= target);
  }

  atMost(name: string, value: number, target: number, unit: string): void {
    this.judge(name, `${rounded(value)} ${unit}`, `≤ ${target}`, value <= target);
  }

  under(name: string, value: number, target: number, unit: string): void {
    this.judge(name, `${rounded(value)} ${unit}`, `< ${target}`, value < target);
  }

  failed(group: string, error: unknown): void {
    console.error(error);
    this.judge(group, 'did not finish', 'runs', false);
  }

  /** Whether every target was met. */
  summarise(): boolean {
    console.log(`\n${this.met} targets met, ${this.missed.length} missed.`);
    for (const line of this.missed) console.log(line);
    return this.missed.length === 0;
  }

  private judge(name: string, value: string, target: string, isMet: boolean): void {
    const line = print(name, value, `${target.padEnd(16)} ${isMet ? 'met' : 'MISSED'}`);
    if (isMet) this.met++;
    else this.missed.push(line);
  }
}

function spread(times: number[]): string {
  return `${rounded(median(times))} ms, p95 ${rounded(percentile(times, 0.95))}, n=${times.length}`;
}

function print(name: string, value: string, verdict = ''): string {
  const line = `${name.padEnd(58)} ${value.padEnd(28)} ${verdict}`.trimEnd();
  console.log(line);
  return line;
}
