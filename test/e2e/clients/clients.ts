import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, rmdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';

const resolveInstalledPath = (...segments) => join(__dirname, 'node_modules', ...segments);
const platform = `${process.platform}-${process.arch}`;

/** Installs the pinned client versions if they are missing. */
export async function installClients() {
  // Jest's workers share a parent, so a killed run leaves no lock that blocks the next one.
  const lockPath = join(tmpdir(), `standing-clients-${process.ppid}.lock`);
  while (!mkdirSync(lockPath, { recursive: true })) await setTimeout(200);
  try {
    installIfMissing();
  } finally {
    rmdirSync(lockPath);
  }
}

function installIfMissing() {
  const options = { cwd: __dirname, stdio: 'pipe' };
  const prefixOption = `--prefix=${__dirname}`;
  if (spawnSync('npm', ['ls', prefixOption], options).status === 0) return;
  execFileSync('npm', ['ci', prefixOption, '--ignore-scripts', '--no-audit', '--no-fund'], options);
}

/** Headless configuration for each client, with the model at `url` and permission prompts disabled. */
export const clients = {
  claude: {
    program: resolveInstalledPath(`@anthropic-ai/claude-code-${platform}`, 'claude'),
    args: (task) => ['-p', task, '--allowedTools', 'Bash'],
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: 'dummy',
      DISABLE_TELEMETRY: '1',
      DISABLE_AUTOUPDATER: '1',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    }),
    files: () => ({}),
  },
  codex: {
    program: resolveInstalledPath('.bin', 'codex'),
    // Trusting a hook requires Codex's /hooks dialog, which has no headless mode.
    args: (task) => ['exec', '-s', 'danger-full-access', '--dangerously-bypass-hook-trust', task],
    env: () => ({ MOCK_KEY: 'dummy' }),
    files: (url) => ({
      '.codex/config.toml': `model = "gpt-5.5"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }
model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
`,
    }),
  },
  gemini: {
    program: resolveInstalledPath('.bin', 'gemini'),
    args: (task) => ['-m', 'gemini-2.5-flash', '--approval-mode', 'yolo', '-p', task],
    env: (url) => ({
      GEMINI_API_KEY: 'dummy',
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_CLI_NO_RELAUNCH: 'true',
    }),
    files: () => ({
      '.gemini/settings.json': JSON.stringify({
        security: { auth: { selectedType: 'gemini-api-key' } },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      }),
    }),
  },
  copilot: {
    program: resolveInstalledPath(`@github/copilot-${platform}`, 'copilot'),
    args: (task) => ['-p', task, '--allow-all-tools', '--allow-all-paths'],
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: 'dummy',
      COPILOT_MODEL: 'mock',
    }),
    files: () => ({}),
  },
  opencode: {
    program: resolveInstalledPath(`opencode-${platform}`, 'bin', 'opencode'),
    args: (task) => ['run', task],
    env: () => ({
      npm_config_offline: 'true',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    }),
    files: (url) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        share: 'disabled',
        model: 'mock/m',
        enabled_providers: ['mock'],
        permission: { external_directory: 'allow' },
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: 'dummy' },
            models: { m: {} },
          },
        },
      }),
    }),
  },
};
