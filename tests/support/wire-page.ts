import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { completeBlocks } from '../../web/src/view/likeness';
import type * as wire from '../../web/src/wire';
import type { Sandbox } from './sandbox';
import { until } from './until';

/** The hub's refusal of a command. */
export class Refusal extends Error {
  constructor(readonly fault: wire.Fault) {
    super(fault.message);
  }
}

/** What a page knows of the document that it shows. */
export class Shown {
  revision?: wire.RevisionId;
  /** The revision of the last overlay. */
  overlaid?: wire.RevisionId;
  complete = false;
  blocks: wire.Block[] = [];
  marks: wire.ChangeMark[] = [];
  sections: wire.Section[] = [];
  threads: wire.Thread[] = [];
  drafts: wire.Draft[] = [];
  placements: wire.Placement[] = [];
  tracked: wire.TrackedChange[] = [];
  status?: wire.ReviewStatus;
  fault?: wire.Fault;

  get html(): string {
    return this.blocks.map((block) => block.html).join('');
  }

  get settled(): boolean {
    return this.complete && this.overlaid === this.revision;
  }
}

/** A page without a browser: it speaks the WebSocket protocol and applies the splices. */
export class WirePage {
  shown = new Shown();
  tabs: wire.Tab[] = [];
  environment?: wire.Environment;
  /** Each is called with every message, and its size in bytes, after it has been applied. */
  readonly listeners = new Set<(message: wire.HubMessage, bytes: number) => void>();
  private serial = 0;
  private readonly waiting = new Map<string, { resolve(answer: wire.Answer): void; reject(error: Error): void }>();

  private constructor(readonly socket: WebSocket) {
    socket.on('message', (data: Buffer) => {
      const message = JSON.parse(data.toString()) as wire.HubMessage;
      this.receive(message);
      for (const listener of this.listeners) listener(message, data.length);
    });
    socket.on('close', () => {
      for (const { reject } of this.waiting.values()) reject(new Error('The hub closed the connection'));
    });
    // A killed hub resets the connection; "close" follows.
    socket.on('error', () => {});
  }

  /** Connects to the sandbox's hub, which is started if there is none. */
  static async connect(sandbox: Sandbox): Promise<WirePage> {
    const { port, token } = sandbox.liveHub() ?? (await sandbox.startHub());
    const headers = { authorization: `Bearer ${token}` };
    const page = new WirePage(new WebSocket(`ws://127.0.0.1:${port}/ws`, { headers, maxPayload: 0 }));
    sandbox.defer(() => page.close());
    await once(page.socket, 'open');
    return page;
  }

  /** Connects, scopes the file and shows it. */
  static async open(sandbox: Sandbox, name: string): Promise<WirePage> {
    const page = await WirePage.connect(sandbox);
    page.show((await page.scope(sandbox.path(name))).path);
    return page;
  }

  send(message: wire.PageMessage): void {
    this.socket.send(JSON.stringify(message));
  }

  show(path: string, view: Partial<wire.View> = {}): void {
    this.shown = new Shown();
    const whole: wire.View = { path, revision: null, against: { type: 'lastLook' }, tracked: 'marked', ...view };
    this.send({ type: 'show', serial: ++this.serial, view: whole, near: null });
  }

  /** Rejects with a `Refusal`. Pass the same `id` again to retry. */
  request(command: wire.Command, id: string = randomUUID()): Promise<wire.Answer> {
    return new Promise((resolve, reject) => {
      if (this.socket.readyState !== WebSocket.OPEN) throw new Error('The hub closed the connection');
      this.waiting.set(id, { resolve, reject });
      this.send({ type: 'request', request: { id, command } });
    });
  }

  act(path: string, action: wire.Action, id?: string): Promise<wire.Answer> {
    return this.request({ type: 'document', path, action }, id);
  }

  async scope(path: string): Promise<wire.Preview> {
    const answer = await this.request({ type: 'scope', path, open: 'never' });
    if (answer.type !== 'preview') throw new Error(`Scoping answered ${answer.type}`);
    return answer.preview;
  }

  /** Waits until the HTML holds `text`, and its overlay has come. */
  async sees(text: string): Promise<Shown> {
    const what = () => `"${text}" in: ${this.shown.fault?.message ?? this.shown.html.slice(0, 2000)}`;
    await until(what, () => this.shown.settled && this.shown.html.includes(text));
    return this.shown;
  }

  close(): void {
    this.socket.terminate();
  }

  private receive(message: wire.HubMessage): void {
    const shown = this.shown;
    if (message.type === 'environment') {
      this.environment = message.environment;
    } else if (message.type === 'tabs') {
      this.tabs = spliced(this.tabs, message.splices);
    } else if (message.type === 'patch' && message.patch.serial === this.serial) {
      if (!shown.revision) this.send({ type: 'painted' });
      completeBlocks(message.patch.splices, (id) => shown.blocks.find((block) => block.id === id)?.html);
      shown.blocks = spliced(shown.blocks, message.patch.splices);
      shown.revision = message.patch.revision;
      shown.complete = message.patch.complete;
    } else if (message.type === 'overlay' && message.overlay.serial === this.serial) {
      const { overlay } = message;
      shown.overlaid = overlay.revision;
      shown.marks = spliced(shown.marks, overlay.marks);
      shown.sections = spliced(shown.sections, overlay.sections);
      shown.threads = spliced(shown.threads, overlay.threads);
      shown.drafts = spliced(shown.drafts, overlay.drafts);
      shown.placements = spliced(shown.placements, overlay.placements);
      shown.tracked = spliced(shown.tracked, overlay.tracked);
      shown.status = overlay.status ?? shown.status;
    } else if (message.type === 'viewFailed' && message.serial === this.serial) {
      shown.fault = message.fault;
    } else if (message.type === 'response') {
      const { response } = message;
      const caller = this.waiting.get(response.id);
      this.waiting.delete(response.id);
      if (response.type === 'answered') caller?.resolve(response.answer);
      else caller?.reject(new Refusal(response.fault));
    }
  }
}

function spliced<T>(list: T[], splices: wire.Splice<T>[]): T[] {
  return splices.reduce(
    (items, { at, remove, insert }) => items.slice(0, at).concat(insert, items.slice(at + remove)),
    list,
  );
}
