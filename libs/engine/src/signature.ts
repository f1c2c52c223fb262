import { hash } from 'node:crypto';
import type { CallFacts } from '#context';
import type { GuardResult } from '#guard';
import { redactText } from '#redaction';

const storedCommandCountMax = 16;

/** Programs that only accompany the command that matters. */
const incidentalPrograms = new Set('cd pwd ls echo printf true set cat head tail grep'.split(' '));

const computeDigest = (text: string): string => hash('sha256', text, 'base64url').slice(0, 11);

/** A digest is computed after redaction, so that it cannot confirm a guess of a secret. */
function listCommandDigests(commands: string[][]): string[] {
  const relevant = commands.filter(([name = '']) => !incidentalPrograms.has(name));
  const texts = new Set(relevant.map((words) => words.join(' ')));
  return [...texts].map((text) => computeDigest(redactText(text)));
}

/** Returns the stored signature of a call, and the digests of all its commands, nested ones too. */
export function computeSignature(
  result: GuardResult,
  tool: string,
  redactedInput: object,
): Pick<CallFacts, 'signature' | 'commandDigests' | 'directDigests'> {
  if (result.class === 'read_only') return {};
  const { commands, directCommands, effectPrograms, fileWrites } = result;
  // A call that is no command and no edit is identified by its whole input.
  const isOpaque = commands.length === 0 && fileWrites.length === 0;
  const direct = isOpaque
    ? [computeDigest(JSON.stringify([tool, redactedInput]))]
    : listCommandDigests(directCommands);
  const hasNested = commands.length > directCommands.length;
  return {
    signature: {
      programs: effectPrograms.map((program) => redactText(program || tool)),
      commands: direct.slice(0, storedCommandCountMax),
    },
    directDigests: direct,
    commandDigests: hasNested ? listCommandDigests(commands) : direct,
  };
}
