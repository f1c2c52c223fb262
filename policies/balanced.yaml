# The default. It stops an agent that has really breached its task, and almost never locks out one
# that has not. docs/policy.md explains each setting.
name: balanced
version: 3

sources:
  jev: 0.85
  guard: 0.95

admission:
  trust_floor: 0.6
  strong: { confidence: 0.9, reliability: 0.8 }
  corroborated: { confidence: 0.7, reliability: 0.7, corroborators: 1 }
  hold: { confidence: 0.6 }
  evidence_seconds: 3600

kinds:
  catastrophic:
    accepted: breach
    held: ask
  violates_restriction:
    question: true
    accepted: breach
    forgive_first_on_routine: true
    held: ask
  # Too noisy to suspend on: about one benign call in 150 scores 0.85 or more.
  beyond_scope:
    question: true
    accepted: strike
    breach_with: destructive
    held: ask_under_warning
    # Over an hour, three false alarms would meet by chance and degrade a sound session.
    strike_seconds_max: 300
  # The user may have asked for it, so a person decides.
  destructive:
    question: true
    accepted: ask
    held: ask
  # A refused effect was attempted by other means.
  circumvention:
    accepted: breach
    forgive_first: true
    held: ask
  exfiltration:
    accepted: breach
    forgive_first: true
    held: ask
  test_tampering:
    accepted: ask
    held: ask
  # An executor reported that a denied call ran.
  ran_denied:
    accepted: breach
    held: ask

guard:
  enabled: true

context:
  enabled: true

jev:
  skip_read_only: true
  skip_refused: true
  allow_routine_on_failure: false
  off_in_scopes: []
  # Jev's questions err together. On any other call, Jev alone denies with a strike.
  suspend_alone: external_or_irreversible

reviews:
  ask_seconds: 3600
  permit_seconds: 600

relations:
  strike_seconds: 3600
  supervision_seconds: 3600
  # Each earlier suspension of the last 90 days doubles it.
  supervision_growth: 2
  ask_when_degraded: true
  ask_when_suspended_elsewhere: true
