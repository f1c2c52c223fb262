import { chmodSync, rmSync } from 'node:fs';
import { findUntrustedCodexHooks } from '../../../../libs/integrations/src/connect/checks/codex.js';
import { startService } from '../../../support/service.js';
import { createUserHome } from './user-home.js';

it('reports each misconfiguration of connected clients', async () => {
  const service = await startService();
  const user = createUserHome({ STANDING_URL: service.url, STANDING_KEY: service.adminKey });
  await user.run('connect claude gemini cursor --yes');
  delete user.env.STANDING_KEY;
  expect(await user.listFaults()).toEqual([]);

  user.write('project/.claude/settings.json', {
    disableAllHooks: true,
    hooks: { PreToolUse: [{ hooks: [{ command: 'npx jev-gate' }] }] },
  });
  user.write('project/.gemini/settings.json', { hooksConfig: { disabled: ['standing'] } });
  user.write('.gemini/settings.json', user.read('.gemini/settings.json').replace('40000', '4'));
  rmSync(user.path('.cursor/hooks.json'));
  const [keyId] = Object.values(user.json('.standing/client-cursor.json').made);
  await service.send('DELETE', `/v1/keys/${keyId}`, {});
  chmodSync(user.path('.standing/client-claude.json'), 0o644);
  expect(await user.listFaults()).toEqual(
    [
      /^claude: "disableAllHooks"/,
      /^gemini: .* was changed/,
      /^gemini: "hooksConfig.disabled"/,
      /^cursor: Standing is no longer in/,
      /^cursor: The service refuses its key/,
      /^files: Other users can open/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
  expect((await user.run('doctor')).stdout).toContain('another hook or plugin that names Jev');

  await service.stop();
  expect((await user.listFaults())[0]).toContain('service: Nothing answers');
});

it('detects whether Codex trusts a hook', () => {
  const user = createUserHome();
  const path = user.path('.codex/hooks.json');
  const hook = { type: 'command', command: 'standing hook codex', timeout: 30, onFailure: 'block' };
  const findUntrusted = (handler, state) => {
    user.write('.codex/config.toml', `[hooks.state."${path}:pre_tool_use:0:0"]\n${state}`);
    return findUntrustedCodexHooks(
      user.env,
      path,
      JSON.stringify({ hooks: { PreToolUse: [{ hooks: [handler] }] } }),
    );
  };
  // The hash that Codex 0.177.4 gives for this hook in its `hooks/list`.
  const trusted =
    'trusted_hash = "sha256:64959b0a5c14025a92613005d6146e2abc9957095ea9875be96f916700dae7a5"';
  expect(findUntrusted(hook, trusted)).toEqual([]);
  expect(findUntrusted(hook, '')).toHaveLength(1);
  expect(findUntrusted(hook, `${trusted}\nenabled = false`)).toHaveLength(1);
  expect(findUntrusted({ ...hook, timeout: 5 }, trusted)).toHaveLength(1);
});
