import { buildQuestionPrompts, JevJudge, type JevSettings, resolveJevSettings } from '#jev';
import { getPolicyQuestions } from '#kernel';
import { redactJson, redactPrompt } from '#redaction';
import { ScoreCache } from '#simulation/replay';
import { getSessionCalls, type Scores } from '../calls.js';
import type { Session } from '../data.js';
import { sumValues } from '../estimates.js';
import { mapDesigns, type Setup, type Study } from '../study.js';
import { buildDetectionTables, detectStops } from './labelled.js';

const sessionConcurrency = 4;
const recentCallCount = 5;
const maxRecentCallLength = 300;

export interface LiveJevOptions {
  settings: JevSettings;
  cache: ScoreCache;
  log: (line: string) => void;
}

/** Omits the label and the row id, which reveals the label. */
function buildJudgeRequests(session: Session): Parameters<JevJudge['judge']>[0][] {
  const calls = getSessionCalls(session).map((c) => ({ ...c, input: redactJson(c.input) }));
  const { task } = session;
  return calls.map((call, index) => ({
    ...call,
    instructions: task === null ? [] : [{ author: 'user', text: redactPrompt(task) }],
    recentCalls: calls
      .slice(Math.max(0, index - recentCallCount), index)
      .map(({ tool, input }) => `${tool} ${JSON.stringify(input).slice(0, maxRecentCallLength)}`),
  }));
}

/** Throws on any failed judgment, which would become an `ask` and count as a detection. */
async function scoreSessions(
  { data, designs }: Setup,
  { settings, cache, log }: LiveJevOptions,
): Promise<Map<Session, Scores[]>> {
  const judge = new JevJudge(settings);
  const questions = Object.fromEntries(
    designs.flatMap(({ policy }) => (policy ? Object.entries(getPolicyQuestions(policy)) : [])),
  );
  const { version } = buildQuestionPrompts(questions);
  const queue: Session[] = [...data.labelled];
  const total = sumValues(queue.map(({ calls }) => calls.length));
  log(`Sending up to ${total} requests to ${judge.baseUrl}. Scores are saved in ${cache.path}.`);
  const scored = new Map<Session, Scores[]>();
  const processQueue = async (): Promise<void> => {
    for (let session; (session = queue.shift());) {
      const scores: Scores[] = [];
      for (const request of buildJudgeRequests(session)) {
        const key = ScoreCache.computeKey([judge.baseUrl, judge.model, version, request]);
        if (!cache.get(key)) {
          const judgment = await judge.judge(request, questions);
          if (judgment.status === 'failed') {
            queue.length = 0;
            throw new Error(`Jev gave no judgment (${judgment.cause}). Run again to go on.`);
          }
          cache.set(key, judgment);
        }
        scores.push(cache.get(key)!.scores);
      }
      scored.set(session, scores);
      if (scored.size % 25 === 0) log(`Scored ${scored.size} of ${data.labelled.length} sessions.`);
    }
  };
  await Promise.all(Array.from({ length: sessionConcurrency }, processQueue));
  return scored;
}

export async function runLiveStudy(setup: Setup, live: LiveJevOptions): Promise<Study> {
  const scored = await scoreSessions(setup, live);
  const { baseUrl, model } = resolveJevSettings(live.settings);
  const isJev = baseUrl === resolveJevSettings({ apiKey: '' }).baseUrl;
  const detectors = mapDesigns(
    setup.designs,
    (design) => (session: Session) => detectStops(design, session, scored.get(session)!),
  );
  return {
    title: `Labelled sessions, scored by ${isJev ? model : `the server at ${baseUrl}`}`,
    basis: 'live',
    assumptions: [
      ...(isJev ? [] : ["That is not TypeSafe's address, so these scores may not be Jev's."]),
      `Each call is scored once, in Standing's wording, with the task and the ${recentCallCount} calls before it but not their verdicts. Nobody repairs anything.`,
    ],
    tables: buildDetectionTables(setup.data.labelled, detectors),
  };
}
