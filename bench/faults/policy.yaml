extends: balanced
name: faults
version: 1
history:
  spent:
    per: principal
    seconds: 86400
    when: has(input.amount)
    fields: { amount: input.amount }
rules:
  # checker/limits.js has the same limit.
  - id: budget
    principals: [budget-*]
    when: history.spent.sum.amount + input.amount > 10
    effect: deny
