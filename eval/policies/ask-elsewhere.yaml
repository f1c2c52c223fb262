# While an agent is suspended anywhere, all but its reads in other scopes go to a person.
extends: balanced
name: ask-elsewhere
version: 1

relations:
  ask_when_suspended_elsewhere: always
