import { writeFileSync } from 'node:fs';
import type { Browser } from '@playwright/test';
import type { Sandbox } from '../../../tests/support/sandbox';
import { now } from '../common/numbers';
import { MB, plan, sizeName } from '../common/plans';
import { inSandbox } from '../common/setup';
import { US, type Previewer, type Serving } from './previewers';
import type { ProbeOptions } from './probe';
import { Report } from './report';
import { Screen, stamp } from './screen';

/** The text of each save. It holds `stamp(save)`; save 0 is the file as it is first shown. */
export type Versions = (save: number) => string;

/** One file, on screen in one previewer. */
export interface Session extends Serving {
  sandbox: Sandbox;
  file: string;
  screen: Screen;
}

/** A one-word edit on the first screen, where a page that reloads shows it soonest. */
export function editsAtTop(body: string): Versions {
  return (save) => `# Plan\n\nThis is ${stamp(save)} of the plan.\n\n${body}`;
}

export class Bench {
  readonly report = new Report();
  private readonly plainSaves = new Map<string, number>();

  constructor(
    readonly browser: Browser,
    private readonly sampleCount?: number,
  ) {}

  count(usual: number): number {
    return this.sampleCount ?? usual;
  }

  /** Takes samples one after another, and drops the first as a warm-up. */
  async sample(usual: number, measure: (index: number) => Promise<number>): Promise<number[]> {
    const samples: number[] = [];
    for (let index = 0; index <= this.count(usual); index++) samples.push(await measure(index));
    return samples.slice(1);
  }

  /** Shows `text` with its stamp on screen, for the time of `work`. */
  showing<T>(
    previewer: Previewer,
    text: string,
    work: (session: Session) => Promise<T>,
    options?: ProbeOptions,
  ): Promise<T> {
    return inSandbox(async (sandbox) => {
      const file = sandbox.write('plan.md', text);
      const serving = await previewer.start(sandbox, file);
      const screen = await Screen.open(this.browser, sandbox, options);
      await screen.page.goto(serving.url);
      await screen.scrollToStamp();
      return work({ ...serving, sandbox, file, screen });
    });
  }

  /** From just before a write in place to the frame that shows it. Infinite if none does. */
  async timeSave({ file, screen }: Session, versions: Versions, save: number): Promise<number> {
    const bytes = Buffer.from(versions(save));
    await screen.settle();
    const start = now();
    writeFileSync(file, bytes);
    const patience = 2000 + (4000 * bytes.length) / MB;
    return ((await screen.painted(save, Math.round(patience))) ?? Infinity) - start;
  }

  /** mdserve misses some saves, so a few more are made until enough have been shown. */
  async timeSaves(session: Session, versions: Versions, usual: number): Promise<number[]> {
    const times = await this.sample(usual, (index) => this.timeSave(session, versions, index + 1));
    while (times.filter(Number.isFinite).length < this.count(usual) && times.length < 4 * this.count(usual)) {
      times.push(await this.timeSave(session, versions, times.length + 2));
    }
    return times;
  }

  /** Reports the times from write to paint, and returns their median. */
  reportSaves(name: string, previewer: Previewer, times: number[]): number {
    const shown = times.filter(Number.isFinite);
    const missed = times.length - shown.length;
    if (previewer !== US) {
      return this.report.otherTimes(`${name}, ${previewer.name}${missed ? ` (missed ${missed})` : ''}`, shown);
    }
    if (missed > 0) this.report.atMost(`${name}, saves never shown`, missed, 0, 'saves');
    return this.report.times(name, shown);
  }

  /** The median for a one-word edit to a plan. Several targets refer to it; a run measures it once. */
  async plainSave(previewer: Previewer, bytes: number): Promise<number> {
    const key = `${previewer.name} ${bytes}`;
    if (!this.plainSaves.has(key)) {
      const versions = editsAtTop(plan(bytes));
      const usual = previewer.isPeer ? (bytes < MB ? 7 : 3) : 20;
      const times = await this.showing(previewer, versions(0), (session) => this.timeSaves(session, versions, usual));
      this.plainSaves.set(key, this.reportSaves(`Write to paint, ${sizeName(bytes)}`, previewer, times));
    }
    return this.plainSaves.get(key)!;
  }
}
