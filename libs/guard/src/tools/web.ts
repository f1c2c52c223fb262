import { define, queries } from '../rule.js';
import { decodePercents } from '../text.js';
import type { ToolCall, ToolHandler } from './call.js';

const carriesData = define.unknown(
  'web.carries-data',
  'The address may carry data or a secret out.',
);

const queryLengthMax = 300;
const secretPattern =
  /[?&](?:\w{0,20}[_-])?(?:token|secret|password|passwd|api_?key|key)=[^&]{8}|\b(?:gh[pousr]_|github_pat_|sk-|xox[abp]-|AKIA|eyJ)[\w-]{16}|[A-Za-z\d+=]{80}|\/\/[^/@:]{1,80}:[^/@]{1,200}@/;

export function inspectUrl(call: ToolCall, url: string): void {
  const cmd = call.createInvocation(url);
  if (/^file:/i.test(url))
    return cmd.checkAccess(
      'read',
      decodePercents(url.replace(/^file:(?:\/\/[^/]*)?|[?#].*/gi, '')),
    );
  const queryIndex = url.indexOf('?');
  const isLong = queryIndex !== -1 && url.length - queryIndex > queryLengthMax;
  cmd.addFinding(isLong || secretPattern.test(url) ? carriesData : queries);
  cmd.analyzeCommand(['curl', url]);
}

export const inspectWebFetch: ToolHandler = (call) => {
  // Gemini's tool has no `url` argument: the URLs are in `prompt`.
  const findUrls = (text: string): string[] => text.match(/\b(?:https?|file):\/\/\S+/gi) ?? [];
  const hasUrl = 'url' in call.input;
  const urls = hasUrl ? call.getSingle(['url']) : call.getSingle(['prompt']).flatMap(findUrls);
  if (urls.length === 0) call.reportMalformed();
  for (const url of urls) inspectUrl(call, url);
};

export const inspectWebSearch: ToolHandler = (call) => {
  for (const query of call.getSingle(['query', 'search_term']))
    call.addFinding(secretPattern.test(query) ? carriesData : queries, query);
};
