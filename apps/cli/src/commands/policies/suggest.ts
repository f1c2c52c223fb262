import { parseDocument, stringify } from 'yaml';
import type { BacktestResult, RuleSuggestion } from '#contract';
import { escapeLines, type OutputOptions, printResult } from '../../output.js';
import { withService } from '../../service-client.js';

type TestedSuggestion = RuleSuggestion & { backtest: BacktestResult };

function addRule(source: string, rule: RuleSuggestion['rule']): string {
  const policy = parseDocument(source).toJS() as { rules?: unknown[] };
  return JSON.stringify({ ...policy, rules: [...(policy.rules ?? []), rule] });
}

function formatSuggestion({ rule, answers, backtest: { decisions } }: TestedSuggestion): string[] {
  const changes = decisions.by_change.map(({ calls, from, to }) => `${calls} ${from} -> ${to}`);
  return [
    `# ${answers} ${rule.effect === 'allow' ? 'approvals' : 'rejections'}, and no answer against it.`,
    `# Backtest over ${decisions.total} decisions: ${changes.join(', ') || 'no change'}.`,
    ...stringify([rule], { lineWidth: 0, collectionStyle: 'block' }).split('\n'),
  ];
}

const formatSuggestions = (suggestions: TestedSuggestion[]): string =>
  suggestions.length === 0
    ? 'No rule follows from the recent answers. A rule needs three that agree.'
    : escapeLines([
        ...suggestions.flatMap(formatSuggestion),
        '# Nothing is applied. Copy a rule into the `rules` of your policy or of .standing.yaml.',
      ]);

export const suggestRules = withService(async ({ policies }, options: OutputOptions) => {
  const [{ source }, { items }] = await Promise.all([policies.read(), policies.suggestions()]);
  const tested: TestedSuggestion[] = [];
  // The service runs one backtest at a time.
  for (const item of items)
    tested.push({
      ...item,
      backtest: await policies.backtest({ source: addRule(source, item.rule) }),
    });
  printResult(options, tested, formatSuggestions);
});
