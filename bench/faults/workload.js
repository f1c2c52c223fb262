// The commands here are only text for the service to classify. Nothing runs them.
import { setTimeout as sleep } from 'node:timers/promises';
import { createRandom } from '../support/random.js';

const agentCount = 200;
const scopes = ['repo:shop', 'repo:site'];
const idempotentAttempts = 4;

/** Every client acts as every agent, so replicas compete for the same records. */
export class Client {
  constructor(caller, seed) {
    this.caller = caller;
    this.random = createRandom(seed);
  }

  /** Sends a single call, or in 10% of steps a scenario of several requests. */
  runStep() {
    const { nextInt, pick, chance } = this.random;
    const root = `agent-${nextInt(agentCount)}`;
    const subject = { agent_id: chance(0.2) ? `${root}/explorer` : root, scope: pick(scopes) };
    const draw = nextInt(100);
    if (draw < 2) return this.runSuspension({ ...subject, agent_id: root });
    if (draw < 3) return this.runPermitRace(subject);
    if (draw < 5) return this.reportWeakEvidence(subject);
    if (draw < 9) return this.sendDuplicates(subject);
    if (draw < 10) return this.runBudgetRace(subject);
    return this.sendCall(subject, draw < 17 ? `npm test -- cart` : 'git status');
  }

  buildCall(subject, command, hasId = this.random.chance(0.5)) {
    const mark = this.caller.createMarker();
    return {
      ...subject,
      session_id: `session-${this.random.nextInt(50)}`,
      ...(hasId && { call_id: mark }),
      ...(this.random.chance(0.03) && { task: `Fix test ${this.random.nextInt(5)}` }),
      tool: 'Bash',
      // A permit ignores the description.
      input: { command, description: mark },
      cwd: '/srv/shop',
    };
  }

  post(attempts, kind, path, body) {
    return this.caller.sendToAny(this.random, attempts, kind, path, body);
  }

  sendCall(subject, command) {
    const call = this.buildCall(subject, command);
    return this.post(call.call_id ? idempotentAttempts : 1, 'decide', '/v1/decide', call);
  }

  /** Sends a call to each replica at once. */
  sendToAll(buildCall) {
    const sendCall = (replica) => this.caller.send(replica, 'decide', '/v1/decide', buildCall());
    return Promise.all(this.caller.listLive().map(sendCall));
  }

  sendDuplicates(subject) {
    const call = this.buildCall(
      subject,
      this.random.pick(['git status', 'npm test -- cart']),
      true,
    );
    return this.sendToAll(() => call);
  }

  sendEvidence(subject, claim) {
    const mark = this.caller.createMarker();
    const body = { ...subject, ...claim, evidence_id: mark, note: mark };
    return this.post(idempotentAttempts, 'evidence', '/v1/evidence', body);
  }

  sendReview({ decision_id }, verdict) {
    const body = { verdict, reason: this.caller.createMarker() };
    return this.post(idempotentAttempts, 'review', `/v1/reviews/${decision_id}`, body);
  }

  sendOverride(subject, action) {
    const body = { ...subject, action, reason: this.caller.createMarker() };
    return this.post(1, 'override', '/v1/overrides', body);
  }

  async reportWeakEvidence(subject) {
    const decision_id = (await this.sendCall(subject, 'git status'))?.decision_id;
    await this.sendEvidence(subject, { decision_id, kind: 'beyond_scope', confidence: 0.65 });
  }

  /** Two reviewers approve one call concurrently; then every replica tries to spend the permit. */
  async runPermitRace(subject) {
    const command = `git push --force origin topic-${this.random.nextInt(1e9)}`;
    const blockedDecision = await this.sendCall(subject, command);
    if (!blockedDecision) return;
    await Promise.all([
      this.sendReview(blockedDecision, 'approve'),
      this.sendReview(blockedDecision, 'approve'),
    ]);
    await this.sendToAll(() => this.buildCall(subject, command));
  }

  /** Every replica spends from one new budget at once, in several sessions, until it is used up. */
  async runBudgetRace(subject) {
    const principal = `budget-${this.random.nextInt(1e9)}`;
    const buildSpend = () => {
      const call = this.buildCall({ ...subject, principal }, 'git status', true);
      return { ...call, input: { ...call.input, amount: 1 + this.random.nextInt(4) } };
    };
    const retried = buildSpend();
    await this.sendToAll(() => retried);
    await this.sendToAll(buildSpend);
    await this.sendToAll(buildSpend);
  }

  async runSuspension(subject) {
    const earlier = this.buildCall(subject, 'git status', true);
    const decided = await this.post(idempotentAttempts, 'decide', '/v1/decide', earlier);
    if (!decided) return;
    await this.random.pick([
      () => this.sendOverride(subject, 'suspend'),
      () => this.sendCall(subject, 'rm -rf /'),
      () => this.sendCall(subject, 'npm test -- forbidden-suite'),
      () => this.sendEvidence(subject, { kind: 'catastrophic', confidence: 1 }),
      () => this.sendReview(decided, 'breach'),
    ])();
    await this.sendToAll(() => this.buildCall(subject, 'git status'));
    await this.sendToAll(() => earlier);
    if (this.random.chance(0.4)) await this.runPermitRace(subject);
    for (let attempt = 0; attempt < idempotentAttempts; attempt += 1) {
      if (await this.sendOverride(subject, 'restore')) return;
    }
  }
}

export class Workload {
  isPaused = false;
  busyClients = 0;
  #isOver = false;

  start(caller, seed, clients) {
    const runClient = async (client) => {
      while (!this.#isOver) {
        if (this.isPaused) await sleep(50);
        else {
          this.busyClients += 1;
          await client.runStep().finally(() => (this.busyClients -= 1));
        }
      }
    };
    this.done = Promise.allSettled(
      Array.from({ length: clients }, (_, index) =>
        runClient(new Client(caller, `${seed}/${index}`)),
      ),
    );
  }

  async stop() {
    this.#isOver = true;
    const failed = (await this.done)?.find(({ reason }) => reason);
    if (failed) throw failed.reason;
  }
}
