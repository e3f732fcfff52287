import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Browser, Page } from '@playwright/test';
import type { Sandbox } from '../../../tests/support/sandbox';
import { until } from '../../../tests/support/until';
import { probe, type ProbedWindow, type ProbeOptions } from './probe';

export interface Paint {
  stamp: number;
  at: number;
}

/** The word that tells one save from the next. Its number must rise. */
export function stamp(number: number): string {
  return `Stamp${number}`;
}

/** A new browser window with an empty cache, which tells when each stamp was painted. */
export class Screen {
  readonly paints: Paint[] = [];
  private readonly events = new EventEmitter();

  private constructor(readonly page: Page) {}

  static async open(browser: Browser, sandbox: Sandbox, options: ProbeOptions = { offScreen: false }): Promise<Screen> {
    const screen = new Screen(await browser.newPage({ viewport: { width: 1280, height: 800 } }));
    sandbox.defer(() => screen.page.close());
    await screen.page.exposeFunction('reportPaint', (stamp: number, at: number) => {
      screen.paints.push({ stamp, at });
      screen.events.emit('paint');
    });
    // tsx wraps named functions in a helper that the page lacks.
    await screen.page.addInitScript(`{ const __name = (it) => it; (${probe})(${JSON.stringify(options)}); }`);
    return screen;
  }

  /** Goes to `url`, and returns when its first stamp was painted. */
  async visit(url: string): Promise<number> {
    await this.page.goto(url, { waitUntil: 'commit' });
    return this.mustPaint(0);
  }

  /** When this stamp or a later one was first painted, or undefined if that does not happen. */
  async painted(number: number, timeoutMs = 15_000): Promise<number | undefined> {
    const signal = AbortSignal.timeout(timeoutMs);
    const find = (): number | undefined => this.paints.find((paint) => paint.stamp >= number)?.at;
    while (find() === undefined && !signal.aborted) await once(this.events, 'paint', { signal }).catch(() => {});
    return find();
  }

  async mustPaint(number: number): Promise<number> {
    const at = await this.painted(number, 60_000);
    if (at === undefined) throw new Error(`${stamp(number)} never came on screen at ${this.page.url()}`);
    return at;
  }

  async scrollToStamp(): Promise<void> {
    const reveal = async (): Promise<boolean> => {
      await this.settle();
      return this.page.evaluate(() => (window as unknown as ProbedWindow).revealStamp());
    };
    await until('the stamp to be on screen', reveal, 60_000);
  }

  /** Waits until the page has loaded and has nothing to do, even if it reloads meanwhile. */
  async settle(): Promise<void> {
    const idle = `new Promise((done) => requestIdleCallback(() => done(document.readyState === "complete"), { timeout: 2000 }))`;
    const isIdle = (): Promise<boolean> => this.page.evaluate<boolean>(idle).catch(() => false);
    await until('the page to be idle', isIdle, 60_000);
    // Uneven, so that saves fall on every part of a frame.
    await sleep(60 + Math.random() * 17);
    await until('the page to be idle', isIdle, 60_000);
  }
}
