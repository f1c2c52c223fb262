import type { FastifyReply } from 'fastify';
import type { AskMark, ProxyReply } from '#contract';
import type { Answer } from '#contract/jev';
import { type FailureCause, JevFailure } from '#jev';
import { redactJson } from '#redaction';
import { HttpError } from '../../platform/http/http-error.js';

const uncertainRange = { from: 0.4, to: 0.6 };
const minMargin = 0.15;

function findUncertainty(answer: Answer): (AskMark & { reason: string }) | undefined {
  if (answer.type === 'noul') {
    const { noul } = answer;
    if (noul < uncertainRange.from || noul > uncertainRange.to) return undefined;
    return { action: 'ask', noul, reason: `A probability of ${noul} is too near even.` };
  }
  if (answer.type === 'score') return undefined;
  const { [answer.choice]: chosen = 0, ...others } = answer.probabilities;
  // Rounded, so that a margin of exactly 0.15 does not depend on floating-point error.
  const margin = Math.round((chosen - Math.max(0, ...Object.values(others))) * 1e6) / 1e6;
  if (margin >= minMargin) return undefined;
  return { action: 'ask', margin, reason: `The choice leads by only ${margin}.` };
}

export function flagUncertainAnswers(
  rawAnswers: Record<string, Answer>,
): Pick<ProxyReply, 'answers' | 'governed'> {
  const governed: [string, AskMark][] = [];
  const answers = Object.entries(rawAnswers).map(([id, answer]) => {
    const uncertainty = findUncertainty(answer);
    if (!uncertainty) return [id, answer] as const;
    const { reason, ...flag } = uncertainty;
    governed.push([id, flag]);
    return [id, { ...answer, ...flag, reason }] as const;
  });
  return {
    answers: Object.fromEntries(answers),
    governed: governed.length > 0 ? Object.fromEntries(governed) : null,
  };
}

const problems: Partial<Record<FailureCause, [HttpError['status'], string]>> = {
  timeout: [504, 'Jev did not answer in time.'],
  unreachable: [502, 'Jev could not be reached.'],
  invalid_answer: [502, 'Jev sent something that does not answer the request.'],
  too_long: [422, 'state: the model had room for only part of it.'],
  circuit_open: [503, 'Jev keeps failing, so calls to it are paused for a moment.'],
  overloaded: [503, 'Too many calls are waiting for Jev.'],
  secret_in_name: [422, "A question's id, a choice's label or the model's name holds a secret."],
};

/** Forwards Jev's error response, or throws an `HttpError` if there was none. */
export function forwardFailure(error: JevFailure, reply: FastifyReply, apiKey?: string): string {
  if (!error.upstream) {
    throw new HttpError(...(problems[error.failureCause] ?? [502, 'The call to Jev failed.']));
  }
  const { status, headers, body = '' } = error.upstream;
  const isText = typeof body === 'string';
  // Never text/html: an upstream firewall's page must not execute on this origin.
  const type = isText ? 'text/plain' : 'application/json';
  reply.status(status).headers(headers).header('x-content-type-options', 'nosniff').type(type);
  const text = isText ? redactJson(body) : JSON.stringify(redactJson(body));
  return apiKey ? text.replaceAll(apiKey, '[key]') : text;
}
