# yaml-language-server: $schema=../../schemas/policy-test.schema.json
policy: company.yaml
cases:
  - name: refunds over 500 need a reviewer
    steps:
      - { call: refund_order, input: { amount: 500 }, expect: allow }
      - { call: refund_order, input: { amount: -5 }, expect: deny }
      - { call: refund_order, input: { amount: 500.01 }, expect: { verdict: ask, reviewers: 1 } }
      - review: approve
      - { call: refund_order, input: { amount: 500.01 }, expect: allow }

  - name: refunds over 1,500 need two different reviewers
    steps:
      - { call: refund_order, input: { amount: 1600 }, expect: { verdict: ask, reviewers: 2 } }
      - { review: approve, by: support-lead }
      - { review: approve, by: support-lead }
      - { call: refund_order, input: { amount: 1600 }, expect: ask }
      - { review: approve, by: support-lead }
      - { review: approve, by: finance }
      - { call: refund_order, input: { amount: 1600 }, expect: allow }

  - name: 20 emails an hour
    steps:
      - { call: send_email, input: { to: team@example.com }, repeat: 20, expect: allow }
      - { call: send_email, input: { to: team@example.com }, expect: deny }
      - wait: 3600
      - { call: send_email, input: { to: team@example.com }, expect: allow }

  - name: 2,000 a day, across sessions and sub-agents
    steps:
      - { call: refund_order, input: { amount: 500 }, repeat: 4, expect: allow }
      - call: refund_order
        agent_id: agent/helper
        session_id: another
        input: { amount: 0.01 }
        expect: { verdict: deny, rules: [daily-refund-limit] }
      - wait: 86400
      - { call: refund_order, input: { amount: 500 }, expect: allow }

  - name: no outside email after reading customer data
    steps:
      - { call: send_email, input: { to: press@example.org }, expect: allow }
      - { call: get_customer, input: { id: 7 } }
      - { call: send_email, input: { to: press@example.org }, expect: deny }
      - { call: send_email, input: { to: 'press@example.org,team@example.com' }, expect: deny }
      - { call: send_email, input: { to: team@example.com }, expect: allow }

  - name: support agents only read
    steps:
      - { call: run_sql, agent_id: support-1, input: { query: SELECT 1 }, expect: allow }
      - call: run_sql
        agent_id: support-1
        input: { query: SELECT 1; UPDATE orders SET paid = true WHERE id = 7 }
        expect: deny
      - {
          call: run_sql,
          input: { query: UPDATE orders SET paid = true WHERE id = 7 },
          expect: allow,
        }

  - name: deploy only after the tests passed
    steps:
      - { call: deploy, expect: deny }
      - { call: run_tests, result: { failed: 0 } }
      - { call: deploy, expect: allow }
      - { call: run_tests, result: { failed: 2 } }
      - { call: deploy, expect: deny }
      - { call: run_tests, result: { failed: 0 } }
      - { call: run_tests, outcome: failed }
      - { call: deploy, expect: deny }
      - wait: 1
      - { call: run_tests, result: { failed: 0 } }
      - { call: deploy, expect: allow }

  - name: each team has its own rules
    steps:
      - { call: refund_order, scope: marketing-emea, input: { amount: 5 }, expect: deny }
      - { call: refund_order, scope: support, input: { amount: 5 }, expect: allow }
