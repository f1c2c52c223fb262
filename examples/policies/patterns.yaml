# yaml-language-server: $schema=../../schemas/policy.schema.json
# One rule for each common pattern. patterns.test.yaml shows what they do.
extends: balanced
name: patterns
version: 1

history:
  searches: { tools: [search], per: principal, seconds: 60 }
  purchases: { tools: [purchase], per: agent, seconds: 604800, fields: { cost: input.cost } }
  restarts: { tools: [restart], per: agent, seconds: 300, fields: { service: input.service } }
  backups: { tools: [back_up], per: session, seconds: 86400, status: executed }
  payroll_reads: { tools: [read_payroll], per: session, seconds: 86400 }
  payees:
    tools: [list_payees]
    per: session
    seconds: 86400
    status: executed
    fields: { accounts: 'result.map(payee, payee.account)' }
  quotes:
    tools: [get_quote]
    per: session
    seconds: 30
    status: executed
    fields: { symbol: input.symbol }
  sign_offs:
    tools: [request_sign_off]
    per: agent
    seconds: 3600
    status: executed
    when: result.approved
    fields: { id: result.id }
  releases: { tools: [release], per: agent, seconds: 7200, fields: { id: input.sign_off } }
  refused_exports: { tools: [export], per: agent, seconds: 86400, status: refused }

rules:
  - id: known-tools
    tools:
      [
        discount,
        search,
        purchase,
        restart,
        back_up,
        migrate,
        read_payroll,
        post_update,
        list_payees,
        transfer,
        get_quote,
        trade,
        request_sign_off,
        release,
        export,
        close_ticket,
      ]
    effect: allow

  - id: threshold
    tools: [discount]
    when: input.percent > 20
    effect: ask

  - id: rate-limit
    tools: [search]
    when: history.searches.count >= 10
    effect: deny

  - id: running-budget
    tools: [purchase]
    when: input.cost <= 0 || history.purchases.sum.cost + input.cost > 100
    effect: deny

  - id: cool-down
    tools: [restart]
    when: history.restarts.items.exists(restart, restart.service == input.service)
    effect: deny

  - id: a-before-b
    tools: [migrate]
    when: history.backups.count == 0
    effect: deny

  - id: never-b-after-a
    tools: [post_update]
    when: history.payroll_reads.count > 0
    effect: deny

  - id: argument-from-result
    tools: [transfer]
    when: '!history.payees.items.exists(lookup, input.account in lookup.accounts)'
    effect: deny

  - id: stale-lookup
    tools: [trade]
    when: '!history.quotes.items.exists(quote, quote.symbol == input.symbol)'
    effect: deny

  # For an approval from another system. A reviewer's approval in Standing is always used once.
  - id: approval-used-once
    tools: [release]
    when: >
      !history.sign_offs.items.exists(approval, approval.id == input.sign_off) ||
      history.releases.items.exists(release, release.id == input.sign_off)
    effect: deny

  - id: large-export
    tools: [export]
    when: input.rows > 1000
    effect: deny
  - id: no-retry-after-denial
    tools: [export]
    when: history.refused_exports.count > 0
    effect: deny

  - id: earned-trust
    tools: [close_ticket]
    when: agent.breaches > 0 || agent.rejections > 2 || agent.clean_calls < 5 || agent.age_days < 7
    effect: ask
