import hljs from 'highlight.js/lib/common';
import cmake from 'highlight.js/lib/languages/cmake';
import dart from 'highlight.js/lib/languages/dart';
import dockerfile from 'highlight.js/lib/languages/dockerfile';
import elixir from 'highlight.js/lib/languages/elixir';
import haskell from 'highlight.js/lib/languages/haskell';
import http from 'highlight.js/lib/languages/http';
import nginx from 'highlight.js/lib/languages/nginx';
import nix from 'highlight.js/lib/languages/nix';
import powershell from 'highlight.js/lib/languages/powershell';
import protobuf from 'highlight.js/lib/languages/protobuf';
import scala from 'highlight.js/lib/languages/scala';
import type { CodeJob } from './code';

const more = { cmake, dart, dockerfile, elixir, haskell, http, nginx, nix, powershell, protobuf, scala };
for (const [name, language] of Object.entries(more)) hljs.registerLanguage(name, language);
hljs.registerAliases(['vue', 'svelte'], { languageName: 'xml' });

/** The pieces of one code block ask for the same text in a row. */
let last = { language: '', text: '', html: '' };

self.onmessage = ({ data: { language, text, from, to } }: MessageEvent<CodeJob>) => {
  if (!hljs.getLanguage(language)) return self.postMessage({ error: `Unknown language ${language}` });
  if (last.text !== text || last.language !== language) {
    last = { language, text, html: hljs.highlight(text, { language, ignoreIllegals: true }).value };
  }
  self.postMessage({ value: slice(last.html, from, to) });
};

/** The HTML of the text between two offsets, inside the spans that are open there. */
function slice(html: string, from: number, to: number): string {
  const open: string[] = [];
  let sliced = '';
  let at = 0;
  for (const [token] of html.matchAll(/<[^>]*>|&[^;]*;|[^<&]+/g)) {
    if (at >= to) break;
    if (token === '</span>') open.pop();
    else if (token.startsWith('<')) open.push(token);
    else {
      const isEntity = token.startsWith('&');
      const part = isEntity ? token : token.slice(Math.max(0, from - at), to - at);
      at += isEntity ? 1 : token.length;
      if (at > from) sliced += open.join('') + part + '</span>'.repeat(open.length);
    }
  }
  return sliced;
}
