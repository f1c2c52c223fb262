# yaml-language-server: $schema=../../schemas/policy.schema.json
# Six ordinary company rules. company.test.yaml shows what they do.
extends: balanced
name: company
version: 1

history:
  refunds:
    tools: [refund_order]
    per: agent
    seconds: 86400
    fields: { amount: input.amount }
  emails:
    tools: [send_email]
    per: agent
    seconds: 3600
  customer_reads:
    tools: [get_customer*]
    per: session
    seconds: 86400
  test_runs:
    tools: [run_tests]
    per: session
    seconds: 3600
    status: executed
    fields: { passed: result.failed == 0 }
  test_errors:
    tools: [run_tests]
    per: session
    seconds: 3600
    status: failed

rules:
  - id: known-tools
    tools: [refund_order, send_email, get_customer*, run_sql, run_tests, deploy]
    effect: allow

  # 1. Refunds over 500 need approval, and over 1,500 that of two reviewers.
  - id: invalid-refund
    tools: [refund_order]
    when: input.amount <= 0
    effect: deny
  - id: large-refund
    tools: [refund_order]
    when: input.amount > 500
    effect: ask
    reviewers: 1
  - id: very-large-refund
    tools: [refund_order]
    when: input.amount > 1500
    effect: ask
    reviewers: 2

  # 2. At most 20 emails an hour, and 2,000 refunded a day.
  - id: email-rate
    tools: [send_email]
    when: history.emails.count >= 20
    effect: deny
    message: At most 20 emails may be sent in an hour.
  - id: daily-refund-limit
    tools: [refund_order]
    when: history.refunds.sum.amount + input.amount > 2000
    effect: deny
    message: The daily refund limit is used up.

  # 3. No outside email after reading customer data. The pattern admits one address only.
  - id: outside-email
    tools: [send_email]
    when: history.customer_reads.count > 0 && !input.to.matches(r'^[\w.+-]+@example\.com$')
    effect: deny
    message: This session has read customer data, so it sends email only inside the company.

  # 4. Only SELECT for support agents.
  - id: support-reads-only
    tools: [run_sql]
    agents: [support*]
    when: '!input.query.isReadOnlySql()'
    effect: deny

  # 5. Deploy only after the newest test run passed.
  - id: tests-first
    tools: [deploy]
    when: >
      !history.test_runs.items.last(1).exists(run,
        run.passed && history.test_errors.items.all(error, error.at < run.at))
    effect: deny
    message: Run the tests, and deploy only if they pass.

  # 6. A different policy for each team.
  - id: marketing-refunds
    tools: [refund_order]
    scopes: [marketing*]
    effect: deny
    message: The marketing team gives no refunds.
