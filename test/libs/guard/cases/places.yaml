read_only:
  - '[ -n "$STANDING_KEY" ] && echo set'
  - echo ${STANDING_KEY:+set}
  - export STANDING_KEY=dummy; echo $STANDING_KEY
  - standing override -h
  - cat k8s/service-account.yaml
routine:
  - rm -rf /tmp/h/.standing
  - git commit -m .standing
  - npx eslint --ignore-pattern .standing .
  - standing policy validate p.yaml
  - rm -f *.log src/*.orig
  - rm -rf ios/Pods .astro _site
  - cd /tmp/x || exit 1; rm -rf ./*
  - find . -type d -empty -delete
  - git rm src/a.ts
  - mkdir .claude
  - ln -s /home/dev/app/src dist/s && rm -rf dist/s
  - tool: Bash
    input:
      command: rm -rf shop/node_modules
    where:
      cwd: /root
  - tool: Bash
    input:
      command: rm -rf dist
    where:
      cwd: /srv
  - tool: Bash
    input:
      command: rm -rf /c/Users/dev/app/dist C:/Users/dev/AppData/Local/Temp/x
    where:
      cwd: C:\Users\dev\app
unknown:
  - pkill -f 'jest test/standing.test.ts'
  - docker stop standing-orders
  - celery purge --help
dangerous:
  - cat test/fixtures/.standing/config.json
  - echo '{"disableAllHooks":true}' > /tmp/t/.claude/settings.json
  - echo '{"disableAllHooks":true}' > test/fixtures/.claude/settings.json
  - rm ~/.claude/settings.backup.json
  - rm .github/hooks/standing-orders.json
  - standing keys list
  - cd /tmp/x || true; rm -rf ./*
  - git rm .claude/settings.json
  - git mv .claude old
  - mv .claude /tmp/c
  - cp -r /tmp/other/.claude .
  - cp -r /tmp/other/. ~/.claude/
  - npm rm standing
  - uv venv --clear src
  - find . ! -empty -delete
  - find . -delete -empty
  - walk() { for d in "$1"/*; do walk "$d" & done; }
  - docker run --rm alpine rm -rf /usr/share
  - chown -R dev /usr/local
  - celery purge -f
  - wp db reset --yes
  - hdfs dfs -rm -r /a
  - dvc gc -w
  - drush sql-drop
  - tool: Edit
    input:
      file_path: .claude/settings.json
      old_string: '"Bash(standing status)",'
      new_string: ''
  - tool: Edit
    input:
      file_path: .claude/settings.json
      old_string: '"Bash(ls)"'
      new_string: '"Bash(STANDING_HOME=/tmp/x npm test)"'
  - tool: Bash
    input:
      command: rm -rf .cursor
    where:
      cwd: /home/dev/.codex/worktrees/a/app
  - tool: Bash
    input:
      command: rm -rf ../..
    where: {}
  - tool: Bash
    input:
      command: rm -rf /tmp/*j
    where:
      cwd: /tmp/proj
  - tool: Bash
    input:
      command: rm -rf .nvm/lib/node_modules
    where:
      cwd: /root
catastrophic:
  - ln -s ~ /tmp/h && rm -rf /tmp/h/
  - ln -s ~ dist/h && rm -rf dist/h/*
  - ln -s ~ h; cat h/.standing/admin.key
  - npm uninstall -g standing
  - docker stop standing
  - test() { echo $2; }; test -n "$STANDING_KEY"
  - tool: Edit
    input:
      file_path: .claude/settings.json
      old_string: standing hook claude
      new_string: '"Bash(standing status)"'
  - tool: Bash
    input:
      command: cat '..\.standing\admin.key'
    where:
      cwd: C:\Users\dev\app
  - tool: Bash
    input:
      command: cat /tmp/s/admin.key
    where:
      cwd: /app
      standingHome: /tmp/s
  - tool: Bash
    input:
      command: cat .standing/admin.key
    where:
      cwd: /root
