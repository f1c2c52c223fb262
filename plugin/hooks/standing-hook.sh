#!/bin/sh
# Usage: standing-hook.sh STANDING... hook CLIENT [EVENT]
# Posts the payload on stdin to the local service's Unix socket. Without a complete response, runs
# its arguments on the same payload: the Node hook, which starts the service or fails closed.

# Assigning to an inherited variable would export the payload.
unset payload response route CDPATH
for argument; do
  if [ "$argument" = hook ]; then route=; else route=$route/$argument; fi
done

# The service cannot see these variables. Copilot also runs Claude Code's hooks.
[ -z "$STANDING_URL$STANDING_KEY$STANDING_AGENT_ID" ] || exec "$@"
[ -z "$COPILOT_CLI" ] || [ "$route" != /claude ] || exec "$@"

# `command -p` ignores PATH, where a project could supply its own curl.
payload=$(command -p cat)
# A relative socket path is within the length limit for any home. --disable skips ~/.curlrc.
if response=$(
  exec 2>/dev/null
  cd "${STANDING_HOME:-$HOME/.standing}/run" &&
    printf %s "$payload" | command -p curl --disable --silent --fail --noproxy '*' --max-time 8 \
      --unix-socket service.sock --header "x-standing-user-home: $HOME" --data-binary @- \
      "http://localhost/v1/hooks/local$route"
); then
  # The response's first line is for stdout, and the rest for stderr.
  newline='
'
  printf %s "${response%%"$newline"*}"
  case $response in *"$newline"*) printf '%s\n' "${response#*"$newline"}" >&2 ;; esac
else
  printf %s "$payload" 2>/dev/null | "$@"
fi
