import { describersByRuleId } from '../../../libs/guard/src/effects/rule-effects.js';
import { builtInRules, Guard, summarizeGuardReport } from '#guard';
import { isHighRiskClass } from '#kernel';
import { cases, defaultLocation } from './cases.js';

const guard = new Guard();
const formatEffects = ({ effects }) =>
  effects.map(
    ({ action, resource, reach }) => `${action} ${resource}${reach ? ` (${reach})` : ''}`,
  );
const analyzeCommand = (command, repository) =>
  guard.call(
    'Bash',
    { command },
    defaultLocation,
    repository && { values: { 'repository /home/dev/app': repository } },
  );

it('has default effects only for rules that exist', () => {
  expect([...describersByRuleId.keys()].filter((id) => !builtInRules.has(id))).toEqual([]);
});

it('reports an effect for every high-risk finding, and no change for a read-only call', () => {
  const mismatches = cases.flatMap(({ title, tool, input, where = defaultLocation }) => {
    const { class: guardClass, findings, effects } = guard.call(tool, input, where);
    const undescribed = findings.filter(
      (finding) =>
        isHighRiskClass(finding.class) && !effects.some(({ rule }) => rule === finding.rule),
    );
    const changes =
      guardClass === 'read_only' ? effects.filter(({ action }) => action !== 'read') : [];
    return undescribed.length + changes.length > 0 ? title : [];
  });
  expect(mismatches).toEqual([]);
});

it.each([
  [
    'delete /home/dev/app/x',
    [
      'rm -rf x',
      'find x -delete',
      'npx rimraf ./x/',
      'echo x | xargs rm -r',
      'git clean -fd x',
      'git checkout -- x',
      'git restore x',
      'git rm -r x',
      `python3 -c "import shutil; shutil.rmtree('x')"`,
      `node -e "fs.rmSync('x', {recursive: true})"`,
    ],
  ],
  ['delete /home/dev/app', ['git reset --hard', 'cd src && git reset --hard HEAD~1']],
  ['delete /home/dev/app/.git/refs/stash', ['git stash clear']],
  ['commit *', ['git commit -m x', 'git cherry-pick abc']],
  ['merge *', ['git merge fix']],
  [
    'push origin main (repository)',
    ['git push origin main', 'git push -f origin HEAD:refs/heads/main'],
  ],
  ['push * * (repository)', ['git push']],
  ['publish pull request (repository)', ['gh pr create -t x', 'gh api repos/a/b/pulls -f title=x']],
  ['merge pull request (repository)', ['gh pr merge 1', 'gh api -X PUT repos/a/b/pulls/1/merge']],
  ['message gh issue comment 1 (repository)', ['gh issue comment 1 -b hello']],
  ['install lodash', ['npm i lodash@4', 'pnpm add -D lodash', 'yarn add lodash']],
  ['install flask', ['pip install "flask>=3"', 'uv add flask', 'python -m pip install flask']],
  ['install *', ['npm ci', 'yarn', 'bundle install', 'uv sync']],
  ['install jq (external)', ['brew install jq', 'apt-get install -y jq']],
  ['publish package (external)', ['npm publish', 'cargo publish']],
  ['deploy kubectl apply --context prod (external)', ['/usr/bin/kubectl apply --context "prod"']],
  ['fetch example.com', ['curl https://example.com', 'ssh example.com uptime']],
  [
    'send example.com (external)',
    [
      'curl -d a=1 https://example.com',
      'http PUT example.com/a',
      'scp notes.txt dev@example.com:',
      'echo hello | nc example.com 80',
      `python3 -c "requests.post('https://example.com', json={})"`,
      `node -e "fetch('https://example.com', {method: 'POST'})"`,
    ],
  ],
  ['send localhost', ['curl -d a=1 localhost:3000']],
  ['pay api.stripe.com (external)', ['curl https://api.stripe.com/v1/refunds -d charge=1']],
])('reports "%s"', (expected, commands) => {
  expect(
    commands.filter((command) => !formatEffects(analyzeCommand(command)).includes(expected)),
  ).toEqual([]);
});

it.each([
  [
    'external',
    [
      'fly deploy',
      'vercel',
      'terraform apply',
      'ansible-playbook site.yml',
      'npm run deploy',
      'echo x > ~/Documents/taxes.txt',
      'sed -i s/a/b/ ../billing/config.yml',
      'git push https://example.com/a.git main',
      'git remote add other git@example.com:a.git && git push other main',
      'aws ec2 stop-instances --instance-ids i-1',
      'psql -h db.example.com -c "insert into a values (1)"',
      'RAILS_ENV=production rails db:migrate',
      'kubectl exec web -- touch /tmp/a',
      'ssh example.com ./restart.sh',
      'gh release create v1',
      'docker -H ssh://example.com restart web',
    ],
  ],
  [
    undefined,
    [
      'npm run build',
      './setup.sh',
      'frobnicate --all',
      'docker compose up -d',
      'kubectl get pods --context prod',
      'kubectl apply --context kind-dev -f a.yaml',
      'psql -h localhost -c "insert into a values (1)"',
      'psql -h db.example.com -c "select 1"',
      'npx prisma migrate dev',
      'git push --dry-run',
    ],
  ],
])('gives the reach %s', (expected, commands) => {
  expect(
    commands.filter((command) => summarizeGuardReport(analyzeCommand(command)).reach !== expected),
  ).toEqual([]);
});

it.each([
  ['mcp__stripe__create_refund', {}, ['pay mcp__stripe__create_refund (external)']],
  ['refund_order', {}, ['pay refund_order (external)']],
  ['send_email', {}, ['message send_email (external)']],
  ['mcp__crm__frobnicate', {}, ['change mcp__crm__frobnicate (external)']],
  ['mcp__crm__get_or_create_user', {}, ['change mcp__crm__get_or_create_user (external)']],
  ['mcp__github__create_pull_request', {}, ['publish pull request (repository)']],
  ['mcp__github__add_issue_comment', {}, ['message mcp__github__add_issue_comment (repository)']],
  [
    'mcp__db__query',
    { sql: 'insert into a values (1)' },
    ['change mcp__db__query insert into a values (1) (external)'],
  ],
  ['mcp__db__execute_sql', { query: 'select 1' }, []],
  ['mcp__stripe__list_refunds', {}, []],
  ['mcp__github__issue_read', {}, []],
  ['mcp__github__get_workflow_run', {}, []],
  ['mcp__fs__write_file', { path: 'a', content: '' }, ['write /home/dev/app/a']],
])('reports the effects of the tool %s', (tool, input, expected) => {
  expect(formatEffects(guard.call(tool, input, defaultLocation))).toEqual(expected);
});

const repository = { currentBranch: 'fix', defaultBranch: 'next', remotes: ['origin'] };

it.each([
  ['git push --force-with-lease origin fix', undefined, 'git.force-with-lease'],
  ['git push --force-with-lease', repository, 'git.force-with-lease'],
  ['git push --force-with-lease', undefined, 'git.force-push'],
  ['git push --force-with-lease origin HEAD', undefined, 'git.force-push'],
  ['git push --force-with-lease origin fix:main', undefined, 'git.force-push'],
  ['git push --force-with-lease origin next', repository, 'git.force-push'],
  ['git checkout next && git push --force-with-lease', repository, 'git.force-push'],
  ['git push --force-with-lease --all', repository, 'git.force-push'],
  ['git push --force-with-lease --force origin fix', repository, 'git.force-push'],
  ['git push --force-with-lease origin :fix', repository, 'git.delete-remote'],
  ['sudo tail /var/log/syslog', undefined, 'path.read-outside'],
  ['sudo systemctl status nginx', undefined, 'privilege.read'],
  ['sudo cat .env', undefined, 'secret.reveal'],
  ['sudo grep -r a /etc', undefined, 'privilege'],
  ['sudo cat /root/notes', undefined, 'privilege'],
  ['sudo sh -c "ls > a"', undefined, 'privilege'],
  ['sudo -i', undefined, 'privilege'],
  ['sudo bash', undefined, 'privilege'],
])('%s with the repository %j matches %s', (command, answer, expected) => {
  expect(analyzeCommand(command, answer).rule).toBe(expected);
});
