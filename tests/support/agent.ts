import { Client, type ClientOptions } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { executable } from './repository';
import type { Sandbox } from './sandbox';

export interface AgentOptions {
  args?: string[];
  env?: Record<string, string>;
  cwd?: string;
  /** `clientInfo.name`. */
  name?: string;
  client?: ClientOptions;
}

export type CallOptions = Parameters<Client['callTool']>[1];

/** The official MCP client, connected to a bridge of its own. */
export class Agent {
  private constructor(
    readonly client: Client,
    readonly transport: StdioClientTransport,
  ) {}

  static async start(sandbox: Sandbox, options: AgentOptions = {}): Promise<Agent> {
    const transport = new StdioClientTransport({
      command: executable('markdown-mcp'),
      args: options.args,
      env: { ...sandbox.env, ...options.env },
      cwd: options.cwd ?? sandbox.work,
    });
    const client = new Client({ name: options.name ?? 'test-agent', version: '1.0.0' }, options.client);
    sandbox.defer(() => client.close());
    await client.connect(transport);
    return new Agent(client, transport);
  }

  /** The tool's text. Throws if the result is an error. */
  async call(tool: string, args: Record<string, unknown>, options?: CallOptions): Promise<string> {
    const { text, isError } = await this.attempt(tool, args, options);
    if (isError) throw new Error(`${tool} failed: ${text}`);
    return text;
  }

  async attempt(tool: string, args: Record<string, unknown>, options?: CallOptions) {
    const result = await this.client.callTool({ name: tool, arguments: args }, options);
    const text = result.content.map((part) => (part.type === 'text' ? part.text : '')).join('');
    return { text, isError: result.isError === true };
  }

  /** Scopes a file and returns its page's URL. */
  async scope(path: string): Promise<string> {
    return urlIn(await this.call('scope_markdown', { path }));
  }

  close(): Promise<void> {
    return this.client.close();
  }
}

export function urlIn(text: string): string {
  const url = /http:\/\/\S+/.exec(text)?.[0];
  if (!url) throw new Error(`No URL in: ${text}`);
  return url;
}
