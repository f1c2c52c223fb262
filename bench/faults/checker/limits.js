const budget = 10;

/** In each chain's order, a call is allowed only within its budget, and denied only past it. */
export function checkLimits({ ledger, fail }) {
  const spends = ledger.events.filter(({ type, principal }) => type === 'decision' && principal);
  let budgetsUsedUp = 0;
  for (const calls of Map.groupBy(
    spends,
    ({ root, principal }) => `${root} ${principal}`,
  ).values()) {
    // By request, since a retry counts once.
    const amounts = new Map();
    for (const { id, verdict, reason, requestMark, text } of calls) {
      const { amount } = JSON.parse(text).input;
      const total = new Map(amounts)
        .set(requestMark, amount)
        .values()
        .reduce((sum, each) => sum + each);
      if (verdict === 'allow') amounts.set(requestMark, amount);
      if (verdict === 'allow' && total > budget) fail('limit exceeded', id);
      if (reason === 'rule' && total <= budget) fail('stopped under the limit', id);
    }
    if (calls.some(({ reason }) => reason === 'rule')) budgetsUsedUp += 1;
  }
  return { budgetsUsedUp };
}
