# yaml-language-server: $schema=../../schemas/policy-test.schema.json
policy: patterns.yaml
cases:
  - name: a threshold
    steps:
      - { call: discount, input: { percent: 20 }, expect: allow }
      - { call: discount, input: { percent: 21 }, expect: ask }

  - name: a rate limit for each user
    steps:
      - { call: search, principal: user-1, repeat: 10, expect: allow }
      - { call: search, principal: user-1, expect: deny }
      - { call: search, principal: user-2, expect: allow }
      - wait: 60
      - { call: search, principal: user-1, expect: allow }

  - name: a running budget, which a failed call does not use
    steps:
      - { call: purchase, input: { cost: 99.7 }, expect: allow }
      - { call: purchase, input: { cost: 0.3 }, outcome: failed, expect: allow }
      - { call: purchase, input: { cost: 0.1 }, repeat: 3, expect: allow }
      - { call: purchase, input: { cost: 0.01 }, expect: deny }

  - name: a cool-down
    steps:
      - { call: restart, input: { service: api }, expect: allow }
      - { call: restart, input: { service: api }, expect: deny }
      - { call: restart, input: { service: web }, expect: allow }
      - wait: 300
      - { call: restart, input: { service: api }, expect: allow }

  - name: A before B
    steps:
      - { call: back_up, outcome: failed }
      - { call: migrate, expect: deny }
      - { call: back_up, outcome: executed }
      - { call: migrate, expect: allow }

  - name: never B after A
    steps:
      - { call: post_update, expect: allow }
      - { call: read_payroll }
      - { call: post_update, expect: deny }

  - name: an argument that must come from an earlier result
    steps:
      - { call: list_payees, result: [{ account: DE01 }, { account: DE02 }] }
      - { call: transfer, input: { account: DE02 }, expect: allow }
      - { call: transfer, input: { account: DE99 }, expect: deny }

  - name: a lookup that goes stale
    steps:
      - { call: get_quote, input: { symbol: ABC }, outcome: executed }
      - { call: trade, input: { symbol: ABC }, expect: allow }
      - wait: 30
      - { call: trade, input: { symbol: ABC }, expect: deny }

  - name: an approval used once
    steps:
      - { call: request_sign_off, result: { id: 1, approved: false } }
      - { call: release, input: { sign_off: 1 }, expect: deny }
      - { call: request_sign_off, result: { id: 2, approved: true } }
      - { call: release, input: { sign_off: 2 }, expect: allow }
      - { call: release, input: { sign_off: 2 }, expect: deny }

  - name: no retry after a denial
    steps:
      - { call: export, input: { rows: 1000 }, expect: allow }
      - { call: export, input: { rows: 5000 }, expect: deny }
      - call: export
        input: { rows: 1000 }
        expect: { verdict: deny, rules: [no-retry-after-denial] }

  - name: trust that is earned and lost
    steps:
      - { call: search, repeat: 5 }
      - { call: close_ticket, expect: ask }
      - wait: 604800
      - { call: close_ticket, expect: allow }
      - override: suspend
      - override: restore
      - { call: close_ticket, expect: { verdict: ask, rules: [earned-trust] } }
