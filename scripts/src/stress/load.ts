import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Agent } from '../../../tests/support/agent';
import type { Sandbox } from '../../../tests/support/sandbox';
import { until } from '../../../tests/support/until';
import { WirePage } from '../../../tests/support/wire-page';
import { median, rounded } from '../common/numbers';
import { KB, MB, section, sections, sentence } from '../common/plans';
import { times, type Random } from '../common/random';
import { inSandbox, launchChromium } from '../common/setup';
import { descriptorCount, residentMiB } from '../common/usage';
import type { Scenario } from './scenario';

export const load: Scenario = async ({ sandbox, random, short }) => {
  const size = short ? { agents: 10, files: 40, seconds: 6 } : { agents: 50, files: 500, seconds: 600 };
  // A low limit has history reach its bound early, after which the store must stop growing.
  sandbox.writeSettings({ firstRunCompleted: true, historyLimit: 3 });
  const files = times(
    size.files,
    (number) => new PlanFile(sandbox, `folder${number % 20}/plan${number}.md`, random.fork()),
  );
  const agents = await Promise.all(times(size.agents, () => Agent.start(sandbox)));
  const filesOf = (agent: number): PlanFile[] => files.filter((_, number) => number % agents.length === agent);
  const urls = await Promise.all(files.map((file, number) => agents[number % agents.length]!.scope(file.path)));
  const { pid } = await sandbox.hub();

  const readers = await Promise.all(
    times(5, async () => ({
      file: files[0]!,
      page: await WirePage.open(sandbox, files[0]!.path),
      random: random.fork(),
    })),
  );
  const browser = await launchChromium();
  sandbox.defer(() => browser.close());
  const window = await browser.newPage();
  const pageErrors: Error[] = [];
  window.on('pageerror', (error) => pageErrors.push(error));
  await window.goto(urls[0]!);

  const end = Date.now() + size.seconds * 1000;
  const repeat = async (pause: () => number, step: () => unknown): Promise<void> => {
    while (Date.now() < end) await Promise.all([step(), sleep(pause())]);
  };
  const usage: Usage[] = [];
  await Promise.all([
    ...agents.map((agent, number) => {
      const own = random.fork();
      return repeat(
        () => own.below(400),
        async () => {
          const file = own.pick(filesOf(number));
          await file.edit();
          if (own.below(4) === 0)
            await agent.call(own.pick(['get_feedback', 'get_md_contents', 'scope_markdown']), { path: file.path });
        },
      );
    }),
    ...readers.map((reader) =>
      repeat(
        () => 500 + reader.random.below(2000),
        async () => {
          const { revision } = reader.page.shown;
          if (revision) await reader.page.act(reader.file.path, { type: 'markRead', revision });
          reader.file = reader.random.pick(files);
          reader.page.show(reader.file.path);
        },
      ),
    ),
    repeat(
      () => 250,
      () => usage.push(usageOf(sandbox, pid)),
    ),
  ]);

  assert.equal(sandbox.liveHub()?.pid, pid, 'the hub did not last');
  await inSandbox(async (fresh) => {
    const reference = await WirePage.connect(fresh);
    const assertShows = async (page: WirePage, file: PlanFile): Promise<void> => {
      reference.show((await reference.scope(fresh.write(file.name, sandbox.read(file.name)))).path);
      const { html, revision } = await reference.sees('');
      const isEqual = (): boolean => isDeepStrictEqual([page.shown.html, page.shown.revision], [html, revision]);
      await until(`the page to equal ${file.name}`, isEqual);
    };
    for (const { page, file } of readers) await assertShows(page, file);
    for (const file of files) {
      readers[0]!.page.show(file.path);
      await assertShows(readers[0]!.page, file);
    }
  });
  await window.getByText(files[0]!.title).first().waitFor({ state: 'attached' });
  assert.deepEqual(pageErrors, []);
  const saves = files.reduce((sum, file) => sum + file.saves, 0);
  return `${agents.length} agents, ${files.length} files, ${saves} saves; ${assertLevel(usage)}`;
};

export const stalledPage: Scenario = async ({ sandbox, short }) => {
  // Long words make each rewrite large to send, yet quick to render.
  const texts = ['a', 'b'].map((letter) => times(100, (number) => `${number}${letter.repeat(10 * KB)}\n\n`).join(''));
  const write = (save: number): string => sandbox.write('plan.md', `Save ${save}.\n\n${texts[save % 2]}`);
  const path = write(0);
  const stalled = await WirePage.open(sandbox, path);
  await stalled.sees('Save 0.');
  stalled.socket.pause();
  let received = 0;
  stalled.listeners.add((_message, bytes) => (received += bytes));

  const [page, { pid }, count] = [await WirePage.connect(sandbox), await sandbox.hub(), short ? 30 : 400];
  const memory: number[] = [];
  for (let save = 1; save <= count; save++) {
    write(save);
    await page.act(path, { type: 'feedback' });
    memory.push(residentMiB(pid));
  }
  const level = assertLevelsOff('memory', memory, 16, 'MiB');
  stalled.socket.resume();
  await stalled.sees(`Save ${count}.`);
  // The system's socket buffers hold a few megabytes; the hub must not queue the rest.
  assert.ok(received < 16 * MB, `${rounded(received / MB)} MB was queued for the page`);
  return `${count} rewrites unread, then caught up with ${rounded(received / MB)} MB; ${level}`;
};

/** A plan of steady size, saved in each of the ways that editors and agents save. */
class PlanFile {
  saves = 0;
  readonly path: string;
  private readonly parts: string[];

  constructor(
    private readonly sandbox: Sandbox,
    readonly name: string,
    private readonly random: Random,
  ) {
    this.parts = sections(random.pick([2, 5, 10, 30]) * KB, random.below(1000));
    this.path = sandbox.write(name, this.text());
  }

  get title(): string {
    return `Version ${this.saves} of the plan`;
  }

  async edit(): Promise<void> {
    const way = this.random.below(10);
    if (way === 0) return appendFileSync(this.path, `${sentence(this.random)}\n\n`);
    const at = this.random.below(this.parts.length);
    this.parts[at] = section(this.random, at);
    this.saves++;
    if (way < 4) return renameSync(this.sandbox.write(`${this.name}.tmp`, this.text()), this.path);
    if (way === 4) {
      rmSync(this.path);
      await sleep(this.random.below(30));
    }
    this.sandbox.write(this.name, this.text());
  }

  private text(): string {
    return `${this.title}\n\n${this.parts.join('')}`;
  }
}

interface Usage {
  memory: number;
  descriptors: number;
  store: number;
}

function usageOf(sandbox: Sandbox, pid: number): Usage {
  const sizes = readdirSync(sandbox.state)
    .filter((name) => name.startsWith('store.'))
    .map((name) => statSync(join(sandbox.state, name), { throwIfNoEntry: false })?.size ?? 0);
  return { memory: residentMiB(pid), descriptors: descriptorCount(pid), store: sizes.reduce((a, b) => a + b, 0) / MB };
}

function assertLevel(usage: Usage[]): string {
  return [
    assertLevelsOff(
      'memory',
      usage.map((it) => it.memory),
      8,
      'MiB',
    ),
    assertLevelsOff(
      'descriptors',
      usage.map((it) => it.descriptors),
      4,
      'open',
    ),
    assertLevelsOff(
      'store',
      usage.map((it) => it.store),
      4,
      'MiB',
    ),
  ].join(', ');
}

/** The last third may exceed the middle third by a tenth, and by `slack`. */
function assertLevelsOff(name: string, samples: number[], slack: number, unit: string): string {
  const third = Math.floor(samples.length / 3);
  const [middle, last] = [median(samples.slice(third, -third)), median(samples.slice(-third))];
  const seen = `${name} ${rounded(middle)} → ${rounded(last)} ${unit}`;
  assert.ok(last <= 1.1 * middle + slack, `Still growing: ${seen}`);
  return seen;
}
