extends: balanced
name: payments
version: 3
sources: { scanner: 0.9 }
admission: { evidence_seconds: 86400 }
kinds:
  beyond_scope: { strike_seconds_max: 43200 }
  spends_money: { question: Does this call spend money?, accepted: ask, held: none }
guard:
  rules:
    - { id: ship, class: dangerous, advice: Ask first., program: ship, words: to prod, flags: [-f] }
    - { id: refund, class: catastrophic, advice: Never refund., tool: refund }
  protect: { read: [secrets/**], write: [billing/**] }
  trusted_hosts: ['*.example.com']
  reclass: { refund: dangerous }
jev: { off_in_scopes: ['private-*'] }
reviews: { ask_seconds: 86400, permit_seconds: 86400 }
relations: { strike_seconds: 86400, supervision_seconds: 86400 }
