import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import type * as wire from '../../web/src/wire';
import { expect, sharedData, type Sandbox, type WirePage } from '../support';

/** Copies files of the shared samples into the sandbox, each under its base name. */
export function copySamples(sandbox: Sandbox, folder: string, ...names: string[]): void {
  for (const name of names) sandbox.write(name, readFileSync(sharedData('spec', folder, name)));
}

/** Comments as the person, on the first occurrence of `quote`, and returns the thread's id. */
export async function comment(
  page: WirePage,
  path: string,
  quote: string,
  text: string,
  more: { tag?: wire.Tag; suggestion?: wire.Suggestion } = {},
): Promise<string> {
  const start = readFileSync(path).indexOf(quote);
  const target = { type: 'source', range: { start, end: start + Buffer.byteLength(quote) } } as const;
  const action = { type: 'comment', target, comment: text, tag: 'bug', suggestion: null, draft: null } as const;
  const answer = await page.act(path, { ...action, ...more });
  if (answer.type !== 'thread') throw new Error(`Commenting answered ${answer.type}`);
  return answer.id;
}

export async function exported(sandbox: Sandbox, name: string, format: string): Promise<string> {
  const { code, stdout, stderr } = await sandbox.run(['export', name, '--format', format]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  return stdout;
}

export function expectValid(value: unknown, ...schema: string[]): void {
  const ajv = new Ajv({ strict: false, validateFormats: false, unicodeRegExp: false });
  const validate = ajv.compile(JSON.parse(readFileSync(sharedData('spec', ...schema), 'utf8')));
  expect(validate(value) ? [] : validate.errors).toEqual([]);
}
