// Splits a prompt into the sentences that its author addresses to the agent.

export interface Sentence {
  span: [start: number, end: number];
  /** Without emphasis marks and quoted speech. */
  text: string;
  /** For a list item: the line that introduces the list, without its colon. */
  heading?: string;
}

const fence = /^\s*(?:```|~~~)/;
const listMarker = /^\s*(?:[-*+•]|\d{1,3}[.)])\s+(?:\[[ x]\]\s+)?/;
/** A quotation, a diff, a table, a code comment, a shell prompt, indented code or a log line. */
const pastedLine =
  /^(?: {4}|\t|\s*(?:[>|+$]|\/[/*]|@@|\[?\d{2,4}[-:/]\d\d|\d+[:→\t]|\[?(?:error|warn(?:ing)?|info|debug|fatal|hint|remote|npm \w+)[\]:!]))/i;
/** Elements in which clients and users enclose text that someone else wrote. */
const pastedElement =
  /^\s*<((?:[\w-]{0,20}(?:output|stdout|stderr|result|notification|selection)|log|diff|code|file|document|email))[\s>]/;
const sentenceEnd =
  /`[^`]{0,200}`|"[^"]{0,300}"|(?<!\be\.g|\bi\.e|\betc|[.!?;])([.!?;]+)[*_)]{0,3}(?=\s|$)/g;
/** Quoted text of several words. */
const quotedSpeech = /`[^`]{0,200}`|"([^"]{0,300})"|(?<!\w)'([^']{1,100})'(?!\w)/g;

interface Line {
  start: number;
  text: string;
}

/** The lines outside code blocks and pasted text, with wrapped lines joined. */
function listProseLines(prompt: string): Line[] {
  const lines: Line[] = [];
  let closingMark: string | undefined;
  let start = 0;
  let isWrapped = false;
  for (const text of prompt.split('\n')) {
    const element = pastedElement.exec(text)?.[1];
    const continues = isWrapped && /^\s*[a-z`]/.test(text) && !fence.test(text);
    isWrapped = false;
    if (closingMark) {
      if (text.includes(closingMark)) closingMark = undefined;
    } else if (fence.test(text)) {
      const mark = text.trim().slice(0, 3);
      if (!text.trim().slice(3).includes(mark)) closingMark = mark;
    } else if (element) {
      if (!text.includes(`</${element}>`)) closingMark = `</${element}>`;
    } else if (continues || !pastedLine.test(text) || /^\s+[-*•] /.test(text)) {
      if (continues) lines.at(-1)!.text += ` ${text}`;
      else lines.push({ start, text });
      isWrapped = text.length > 60 && text.length < 125 && /[\w,]$/.test(text.trimEnd());
    }
    start += text.length + 1;
  }
  return lines;
}

function normalizeText(text: string): string {
  return text
    .replace(/\s+/g, ' ')
    .replace(/\b(do|must|should|ca|wo)n[`´;"]?'?t\b|\bdo'nt\b/gi, (_, verb = 'do') => `${verb}n't`)
    .replace(quotedSpeech, (match, double?: string, single?: string) => {
      const quoted = double ?? single;
      if (quoted === undefined) return match;
      return quoted.split(' ').length > 4 || /n't|\bnot\b|\bnever\b/i.test(quoted)
        ? '`quotation`'
        : `\`${quoted}\``;
    })
    .replace(/(?<![/*])\*\*(?![/*.])|(?<=^| )[*_](?=[a-z]+[*_ ])|(?<=[a-z])[*_](?= |$)/gi, '')
    .replace(/^[^\w`./~*-]+/, '')
    .trim();
}

function* splitLine({ start, text }: Line, offset: number): Generator<Sentence> {
  const createSentence = (end: number): Sentence => {
    const source = text.slice(offset, end);
    const first = start + end - source.trimStart().length;
    return { span: [first, first + source.trim().length], text: normalizeText(source) };
  };
  for (const match of text.matchAll(sentenceEnd)) {
    const end = match.index + match[0].length;
    if (!match[1] || end <= offset) continue;
    yield createSentence(end);
    offset = end;
  }
  if (text.slice(offset).trim()) yield createSentence(text.length);
}

export function* splitSentences(prompt: string): Generator<Sentence> {
  // These replacements keep every offset.
  const source = prompt.replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');
  let heading: string | undefined;
  for (const line of listProseLines(source)) {
    if (!line.text.trim()) continue;
    const marker = listMarker.exec(line.text)?.[0];
    const sentences = [...splitLine(line, marker?.length ?? 0)];
    if (marker && sentences[0]) sentences[0].heading = heading;
    const last = sentences.at(-1)?.text ?? '';
    const isHeading = last.endsWith(':') || /^(?:#|\*\*)/.test(line.text);
    if (isHeading && (!marker || last.endsWith(':'))) heading = last.replace(/ ?:$/, '');
    else if (!marker) heading = undefined;
    // A line that starts with `#` is a title, or a comment in pasted code.
    if (!line.text.startsWith('#')) yield* sentences;
  }
}
