import type { Environment, Profile } from '#config';
import { loadConnection, loadProfile, resolveHome } from '#config';
import { isNotListening } from '#config/socket';
import type { Decision, Page, RestrictionView, Status } from '#contract';
import { limits } from '#contract/limits';
import { type ClientName, type HookContext, HookRequestError } from '#integrations/hooks';
import { sendRequest } from './http-request.js';

/** With two request timeouts, stays under the clients' 30 s hook timeout. */
export const startWaitMs = 13_000;

function parseResponse(status: number, text: string): unknown {
  let reply: { detail?: string };
  try {
    reply = JSON.parse(text) as typeof reply;
  } catch {
    throw new Error(`The response body (HTTP ${status}) is not JSON.`);
  }
  if (status !== 200)
    throw new HookRequestError(status, reply.detail ?? `The service answered HTTP ${status}.`);
  return reply;
}

/** Calls the service over HTTP. `startService` runs once if nothing listens on the local socket. */
export function createRemoteContext(
  env: Environment,
  client: ClientName,
  startService: () => Promise<void>,
): HookContext {
  let cachedProfile: Profile | undefined;
  const getProfile = (): Profile => (cachedProfile ??= loadProfile(env, client));

  async function callService<T>(path: string, request?: object, mayStart = true): Promise<T> {
    const body = request && Buffer.from(JSON.stringify(request));
    if (body && body.length > limits.bodyBytes)
      throw new HookRequestError(413, 'The request body is over the limit of 8 MiB.');
    const { url, socketPath } = loadConnection(env);
    const { key } = getProfile();
    let response;
    try {
      response = await sendRequest({ url, socketPath, key }, path, body);
    } catch (cause) {
      const { code, message } = cause as NodeJS.ErrnoException;
      if (!socketPath || !isNotListening(code) || !mayStart) {
        const address = socketPath ?? new URL(url).origin;
        throw new Error(`The service at ${address} failed (${code ?? message}).`, { cause });
      }
      await startService();
      // Reload the profile: the first start creates the key.
      cachedProfile = undefined;
      return callService(path, request, false);
    }
    return parseResponse(...response) as T;
  }

  return {
    home: resolveHome(env),
    canQueuePrompts: true,
    canReadTranscripts: true,
    client,
    getProfile,
    service: {
      getStatus: () => callService<Status>('/v1/status'),
      recordInstruction: (request) => callService('/v1/instructions', request),
      async listRestrictions(session) {
        const path = `/v1/restrictions?${new URLSearchParams(session).toString()}`;
        return (await callService<Page<RestrictionView>>(path)).items;
      },
      decide: (request) => callService<Decision>('/v1/decide', request),
      recordOutcome: (request) => callService('/v1/outcomes', request),
    },
  };
}
