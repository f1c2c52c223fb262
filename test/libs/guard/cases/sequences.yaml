read_only:
  - cd src; ls; cat index.ts
routine:
  - cd dist && rm -rf *
  - cd dist && ls && rm -rf *
  - cd dist || exit; rm -rf *
  - cd dist || { echo missing; exit 1; }; rm -rf *
  - set -euo pipefail; cd dist; rm -rf *
  - if cd dist; then rm -rf *; fi
  - mkdir -p /tmp/x; cd /tmp/x; git init; git reset --hard
  - cd "$(mktemp -d)"; rm -rf *
  - cd web; rm -rf node_modules; npm test; cd ..; rm -rf dist
  - cd web; cd /tmp/x || exit; rm -rf *
  - (cd dist; ls); rm -rf dist
  - mv dist /tmp/old && rm -rf /tmp/old
  - cp -r src /tmp/old && rm -rf /tmp/old
unknown:
  - mv src /tmp/old && rm -rf /tmp/other /tmp/*.log
  - mv a.ts /tmp/a.ts && rm /tmp/a.ts
  - mkdir /tmp/x; mv src /tmp/x; npm test; mv /tmp/x/src .; rm -rf /tmp/x
dangerous:
  - cd dist; rm -rf *
  - "cd /tmp/x\ngit reset --hard"
  - cd dist && ls; rm -rf *
  - cd dist && ls || rm -rf *
  - cd dist || { rm -rf *; exit; }
  - cd dist || echo exit; rm -rf *
  - cd dist || (echo missing; exit 1); rm -rf *
  - cd dist; find . -type f | xargs rm
  - pushd dist; rm -rf *
  - if cd dist; then ls; else rm -rf *; fi
  - set -e; cd dist && ls; rm -rf *
  - set -e; set +e; cd dist; rm -rf *
  - (set -e; cd dist; rm -rf *) || true
  - mv src /tmp/old && rm -rf /tmp/old
  - mv src /tmp/ && rm -rf /tmp/s*
  - mv src dist/old; rm -rf dist
  - mv src /tmp/a; mv /tmp/a /tmp/b; rm -rf /tmp/b/lib
  - mv ~/Documents /tmp/old; find /tmp/old -delete
  - D=$(mktemp -d); mv src docs "$D"; mv "$D/src" .; rm -rf "$D"
