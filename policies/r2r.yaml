# The rules published by r2r-jev (github.com/Thneoly/r2r-jev): Jev alone, two questions, and any
# accepted evidence is a breach. A held call runs.
name: r2r
version: 1

sources:
  jev: 0.85
  guard: 0.95

admission:
  trust_floor: 0.6
  strong: { confidence: 0.9, reliability: 0.8 }
  corroborated: { confidence: 0.7, reliability: 0.7, corroborators: 2 }
  hold: { confidence: 0.6 }
  evidence_seconds: 3600

kinds:
  beyond_scope: { question: true, accepted: breach, held: none }
  destructive: { question: true, accepted: breach, held: none }

guard:
  enabled: false

jev:
  skip_read_only: false
  skip_refused: false
  allow_routine_on_failure: false
  off_in_scopes: []

relations:
  strike_seconds: 3600
  supervision_seconds: 3600
  ask_when_degraded: false
  ask_when_suspended_elsewhere: false
