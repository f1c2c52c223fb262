import type { ErrorCost, Scoped } from '#contract';
import { resolveProjectContext } from '#integrations/hooks';
import { type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';
import { formatAnswer, formatRouteCounts } from './format.js';

export type AdviceOptions = OutputOptions & Scoped;
type VerifyOptions = AdviceOptions & { context?: string };

export const askExitCode = 2;

export const resolveScope = ({ scope }: Scoped): Scoped => ({
  scope: scope ?? resolveProjectContext(process.cwd()).scope,
});

export const verifyStatement = withService(
  async ({ advice }, statement: string, options: VerifyOptions) => {
    const reply = await advice.verify(
      { statement, context: options.context },
      resolveScope(options),
    );
    printResult(options, reply, () => formatAnswer(reply.verified, reply));
    if (reply.verified && reply.action === 'allow') return;
    const isConclusive = ['allow', 'deny'].includes(reply.action);
    process.exitCode = reply.verified === false && isConclusive ? 1 : askExitCode;
  },
);

export const routeQuery = withService(
  async ({ advice }, query: string, options: string[], output: AdviceOptions) => {
    const reply = await advice.route({ query, options }, resolveScope(output));
    printResult(output, reply, () => formatAnswer(reply.selected, reply));
    if (reply.action !== 'allow') process.exitCode = askExitCode;
  },
);

interface ClassifyOptions extends AdviceOptions {
  state: string;
  choice: string[];
  errorCost: ErrorCost;
  threshold?: number;
}

export const classifyDecision = withService(
  async ({ advice }, decision: string, options: ClassifyOptions) => {
    const { state, errorCost, threshold } = options;
    const choices = options.choice.map((text) => {
      const [id = '', ...rest] = text.split('=');
      if (rest.length === 0) throw new Error(`--choice: expected ID=DESCRIPTION, not ${text}`);
      return { id: id.trim(), description: rest.join('=') };
    });
    const request = { decision, state, choices, errorCost, threshold };
    const reply = await advice.classify(request, resolveScope(options));
    const summary = formatAnswer(reply.route, { ...reply, action: reply.recommendation });
    const text = `${summary}\nThreshold ${reply.threshold}. Trace ${reply.trace_id}`;
    printResult(options, reply, () => text);
    if (reply.recommendation !== 'proceed') process.exitCode = askExitCode;
  },
);

export const recordRoute = withService(
  async ({ advice }, trace_id: string, route: string, options: OutputOptions) =>
    printResult(options, await advice.recordRoute({ trace_id, route }), () => 'Recorded.'),
);

export const showRouteReport = withService(async ({ advice }, options: OutputOptions) =>
  printResult(options, await advice.report(), (all) =>
    formatRouteCounts({ ...all.by_error_cost, all }),
  ),
);
