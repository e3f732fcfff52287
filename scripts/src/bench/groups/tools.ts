import { Agent } from '../../../../tests/support/agent';
import type { Sandbox } from '../../../../tests/support/sandbox';
import { WirePage } from '../../../../tests/support/wire-page';
import { comment, requestChanges } from '../../common/actions';
import { timed } from '../../common/numbers';
import { KB, MB, plan, sizeName, ticket } from '../../common/plans';
import { times } from '../../common/random';
import { answerOf, inSandbox } from '../../common/setup';
import type { Bench } from '../bench';

const EXPORTS = ['report', 'inline', 'json', 'sarif', 'sidecar', 'jsonl', 'html', 'final', 'original'];
const BATCH = 500;

/** Each tool through a real MCP client, and each export and `apply` through the command line. */
export async function tools(bench: Bench): Promise<void> {
  await measureAll(bench, 10 * KB);
  const tenth = await measureAll(bench, 100 * KB);
  const whole = await measureAll(bench, MB);
  for (const [name, time] of whole) {
    if (tenth.has(name)) bench.report.atMost(`${name}: 1 MB against 100 KB`, time / tenth.get(name)!, 15, 'x');
  }
  for (const name of ['replace_multiple', 'apply']) {
    bench.report.under(
      `${name}: ${BATCH} edits against one`,
      whole.get(`${name} of ${BATCH}`)! / whole.get(name)!,
      3,
      'x',
    );
  }
}

function measureAll(bench: Bench, bytes: number): Promise<Map<string, number>> {
  return inSandbox(async (sandbox) => {
    const text = plan(bytes);
    const path = sandbox.write('plan.md', text);
    const page = await WirePage.connect(sandbox);
    const agent = await Agent.start(sandbox);
    await agent.scope(path);
    const start = text.indexOf(ticket(1));
    const thread = answerOf('thread', await page.act(path, comment('Which?', { start, end: start + 6 }))).id;
    await agent.call('review_markdown', { path, wait_seconds: 1 });
    await page.act(path, requestChanges('See the comment.'));

    const medians = new Map<string, number>();
    for (const [name, call] of Object.entries(calls(sandbox, agent, path, text, thread))) {
      const samples = await bench.sample(5, async () => {
        if (sandbox.read(path) !== text) sandbox.write(path, text);
        // This has the hub read the file, so that undoing the last edit is not timed.
        await page.act(path, { type: 'feedback' });
        return timed(call);
      });
      medians.set(name, bench.report.times(`${name}, ${sizeName(bytes)}`, samples));
    }
    return medians;
  });
}

function calls(
  sandbox: Sandbox,
  agent: Agent,
  path: string,
  text: string,
  thread: string,
): Record<string, () => Promise<unknown>> {
  const tool =
    (name: string, args: object = {}) =>
    () =>
      agent.call(name, { path, ...args });
  const command = (args: string[], input?: string) => async () => {
    const { code, stdout, stderr } = await sandbox.run(args, { input });
    if (code !== 0) throw new Error(`${args.join(' ')} exited with ${code}: ${stderr}${stdout}`);
  };
  const edit = (number: number): object => ({ search_string: ticket(number), replacement_string: `issue ${number}` });
  const apply = (count: number): (() => Promise<void>) => {
    const line = (number: number): string =>
      JSON.stringify({
        file: path,
        type: 'replace',
        selected: ticket(number),
        cursor: text.indexOf(ticket(number)),
        replacement: 'it',
      });
    return command(['apply', '-'], times(count, line).join('\n'));
  };
  const batches = {
    [`replace_multiple of ${BATCH}`]: tool('replace_multiple', { edits: times(BATCH, edit) }),
    [`apply of ${BATCH}`]: apply(BATCH),
  };
  return {
    scope_markdown: tool('scope_markdown'),
    // The verdict is there already, so this returns at once. A reply would open the next round.
    review_markdown: tool('review_markdown'),
    get_feedback: tool('get_feedback'),
    get_md_contents: tool('get_md_contents'),
    reply_to_comment: tool('reply_to_comment', { thread_id: thread, reply_text: 'The first.' }),
    write_comment: tool('write_comment', { search_string: ticket(2), comment_text: 'Is it open?', in_file: true }),
    request_changes: tool('request_changes', edit(3)),
    replace_multiple: tool('replace_multiple', { edits: [edit(3)] }),
    replace_all: tool('replace_all', { search_string: 'replica', replacement_string: 'copy' }),
    apply: apply(1),
    ...(text.includes(ticket(BATCH)) ? batches : {}),
    ...Object.fromEntries(EXPORTS.map((format) => [`export ${format}`, command(['export', path, '--format', format])])),
  };
}
