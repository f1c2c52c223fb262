import { decodePercents } from '#guard';
import { decodeBinaryRuns, encodingDepthMax } from '#redaction';

/** `text`, followed by whatever it holds in URL, JSON, base64 or hex encoding. */
export function appendDecoded(text: string, depth = 1): string {
  const unescaped = decodePercents(decodePercents(text)).replace(/\\[nrt]/g, ' ');
  const plain = unescaped === text ? text : `${text}\n${unescaped}`;
  if (depth > encodingDepthMax) return plain;
  const decoded = [...new Set(decodeBinaryRuns(unescaped).map((run) => run.text))].join('\n');
  return decoded ? `${plain}\n${appendDecoded(decoded, depth + 1)}` : plain;
}
