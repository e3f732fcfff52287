import { until, type Running, type Sandbox } from '../support';

interface Message {
  id?: number;
  method?: string;
  result?: { content: { text: string }[]; isError?: boolean };
}

/** Speaks JSON-RPC by hand, for what the official clients hide: streams, signals and cancellation. */
export class RawClient {
  private lastId = 0;

  private constructor(readonly server: Running) {}

  /** The server leads a process group of its own. */
  static async start(sandbox: Sandbox): Promise<RawClient> {
    const client = new RawClient(sandbox.spawn([], { detached: true }));
    const clientInfo = { name: 'raw', version: '1' };
    await client.answer(client.request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo }));
    client.notify('notifications/initialized', {});
    return client;
  }

  get messages(): Message[] {
    const lines = this.server.stdout.split('\n').slice(0, -1);
    return lines.map((line) => JSON.parse(line) as Message);
  }

  request(method: string, params: object): number {
    this.send({ id: ++this.lastId, method, params });
    return this.lastId;
  }

  notify(method: string, params: object): void {
    this.send({ method, params });
  }

  answer(id: number): Promise<Message> {
    return until(`answer ${id}`, () => this.messages.find((message) => message.id === id));
  }

  async call(name: string, args: object): Promise<string> {
    const { result } = await this.answer(this.request('tools/call', { name, arguments: args }));
    return result!.content[0]!.text;
  }

  /** Returns the request's id once the hub has the request. */
  async startWaiting(path: string): Promise<number> {
    const id = this.request('tools/call', {
      name: 'review_markdown',
      arguments: { path },
      _meta: { progressToken: 1 },
    });
    await this.server.printed(/notifications\/progress/);
    return id;
  }

  private send(message: object): void {
    this.server.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  }
}
