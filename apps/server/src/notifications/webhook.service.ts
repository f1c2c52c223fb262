import { randomBytes } from 'node:crypto';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Webhook } from 'standardwebhooks';
import { writeHomeFile } from '#config';
import type { WebhookSettings } from '#config/server-settings';
import type { Notice } from '#contract';
import { type OpenQueue, openQueue } from '../jobs/open-queue.js';
import { LedgerRepository } from '../ledger/ledger.repository.js';
import { setSerialInterval } from '../platform/interval.js';
import { createThrottledWarning, type Warn } from '../platform/log.js';
import { Runtime } from '../platform/runtime.js';
import { getInstruments } from '../platform/telemetry/instruments.js';
import { toNotification } from './notifications.responses.js';
import { type Delivery, OutboxRepository } from './outbox.repository.js';
import { buildWebhookBody } from './webhook-body.js';

const sweepIntervalMs = 500;
const requestTimeoutMs = 10_000;
const leaseMs = requestTimeoutMs + 2_000;
const initialBackoffMs = 1_000;
const maxBackoffMs = 600_000;

interface Endpoint extends WebhookSettings {
  signer: Webhook;
}

interface Failure {
  cause: string;
  retryAfterMs?: number;
}

/** Delivers the outbox on a separate queue, so that a hung endpoint cannot starve repair jobs. */
@Injectable()
export class WebhookService implements OnModuleInit {
  private queue: OpenQueue<Delivery> | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly inFlight = new Set<AbortController>();
  private readonly warn: Warn;

  constructor(
    private readonly runtime: Runtime,
    private readonly secrets: LedgerRepository,
    private readonly outbox: OutboxRepository,
  ) {
    this.warn = createThrottledWarning(runtime.log, 'webhook delivery failed, and will be retried');
  }

  async onModuleInit(): Promise<void> {
    const { webhook } = this.runtime.settings;
    if (!webhook) return this.outbox.disableWebhook(Date.now());
    const signer = new Webhook(webhook.secret ?? (await this.loadSecret()));
    await this.outbox.enableWebhook();
    this.queue = await openQueue(this.runtime, {
      name: 'standing-webhook',
      concurrency: 8,
      run: (delivery: Delivery) =>
        this.deliverMessage(delivery, { ...webhook, signer }).catch(this.warn),
      warn: this.warn,
    });
    this.timer = setSerialInterval(() => this.enqueueDueDeliveries(), sweepIntervalMs, this.warn);
  }

  async beforeApplicationShutdown(): Promise<void> {
    clearInterval(this.timer);
    const closed = this.queue?.close();
    for (const request of this.inFlight) request.abort(new Error('the service is stopping'));
    await closed;
  }

  /** Also writes the secret to the home directory, for configuring the receiver. */
  private async loadSecret(): Promise<string> {
    const candidate = `whsec_${randomBytes(32).toString('base64')}`;
    const secret = await this.secrets.getOrCreateSecret('webhook', candidate);
    writeHomeFile(this.runtime.settings.home, 'webhook.secret', secret);
    return secret;
  }

  private async enqueueDueDeliveries(): Promise<void> {
    const jobs = (await this.outbox.findDueDeliveries(Date.now())).map((data) => ({
      name: 'webhook',
      data,
      opts: { jobId: `${data.seq}-${data.attempts}`, removeOnComplete: true, removeOnFail: true },
    }));
    if (jobs.length > 0) await this.queue?.add(jobs);
  }

  private async deliverMessage(delivery: Delivery, endpoint: Endpoint): Promise<void> {
    const row = await this.outbox.claimDelivery(delivery, Date.now() + leaseMs);
    if (!row) return;
    const failure = await this.postMessage(toNotification(row), endpoint);
    getInstruments().jobs.add(1, { name: 'webhook', outcome: failure ? 'failed' : 'done' });
    if (!failure) return this.outbox.scheduleDelivery(delivery.seq, null);
    this.warn(failure.cause);
    const backoffMs = initialBackoffMs * 2 ** delivery.attempts * (1 + Math.random() / 4);
    const delayMs = Math.min(Math.max(backoffMs, failure.retryAfterMs ?? 0), maxBackoffMs);
    await this.outbox.scheduleDelivery(delivery.seq, Math.round(Date.now() + delayMs));
  }

  /** The failure never includes the URL, because a Slack webhook URL is a secret. */
  private async postMessage(notice: Notice, endpoint: Endpoint): Promise<Failure | undefined> {
    const body = buildWebhookBody(notice, endpoint.format);
    const now = new Date();
    const request = new AbortController();
    const timer = setTimeout(() => request.abort(new Error('no answer in time')), requestTimeoutMs);
    this.inFlight.add(request);
    try {
      const response = await fetch(endpoint.url, {
        method: 'POST',
        headers: {
          'content-type': 'application/json',
          'webhook-id': notice.id,
          'webhook-timestamp': String(Math.floor(now.getTime() / 1_000)),
          'webhook-signature': endpoint.signer.sign(notice.id, now, body),
        },
        body,
        redirect: 'manual',
        signal: request.signal,
      });
      await response.body?.cancel();
      if (response.ok) return undefined;
      const retryAfterMs = Number(response.headers.get('retry-after')) * 1_000 || 0;
      return { cause: `HTTP ${response.status}`, retryAfterMs };
    } catch (error) {
      const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
      return { cause: cause?.code ?? cause?.message ?? message };
    } finally {
      clearTimeout(timer);
      this.inFlight.delete(request);
    }
  }
}
