task: deploy-check
version: 1
question: Would the change in `input` take the site down?
default_action: ask
rules:
  - { when: { value: true, confidence_gte: 0.9 }, then: deny }
  - when:
      value: false
      confidence_gte: 0.93
    then: allow
client_overrides:
  ci: { rules: [], default_action: deny }
  trusted: { default_action: allow }
