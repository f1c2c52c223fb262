import { loopbackHost } from '../compiled-settings.js';
import type { Effect } from '../effect.js';
import { UNKNOWN } from '../text.js';

const paymentEndpoint =
  /^api(?:-m)?\.(?:stripe|paypal|mollie|razorpay)\.com\/.*(?:charge|refund|payment|payout|transfer|order|subscription)/;
const messageEndpoint =
  /^(?:hooks\.slack\.com|slack\.com\/api\/chat|discord(?:app)?\.com\/api|api\.(?:telegram\.org|sendgrid\.com|mailgun\.net|resend\.com|postmarkapp\.com|twilio\.com))/;

/** The host of a URL or of `user@host:path`. Undefined for a local path or a plain name. */
export const findHost = (address: string): string | undefined =>
  /^(?:[a-z+]{1,20}:\/\/(?:[^/]*@)?(\[[^\]/]*\]|[^/:?#]+)|(?:[^/:@]*@)?([^/:]{2,}):(?!\/\/))/i
    .exec(address)
    ?.slice(1)
    .find(Boolean)
    ?.toLowerCase();

/** `login` is a host, optionally after `user@`. */
export function describeConnection(action: 'fetch' | 'send', login: string, path = ''): Effect[] {
  const host = login.slice(login.lastIndexOf('@') + 1).toLowerCase() || UNKNOWN;
  if (action === 'fetch' || loopbackHost.test(host)) return [{ action, resource: host }];
  const effect: Effect = { action, resource: host, reach: 'external' };
  if (paymentEndpoint.test(host + path)) return [effect, { ...effect, action: 'pay' }];
  return messageEndpoint.test(host + path) ? [effect, { ...effect, action: 'message' }] : [effect];
}
