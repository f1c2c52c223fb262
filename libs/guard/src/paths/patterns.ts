import { splitWords } from '../text.js';

// Path classification by name. Each pattern is matched against a lower-case path.

const buildPathPattern = (...patterns: string[]): RegExp =>
  new RegExp(`/(?:${patterns.join('|')})(?:/|$)`);

const secrets = buildPathPattern(
  String.raw`\.env(?:rc|[.*_-][^/]*)?$`,
  String.raw`\.(?:ssh|gnupg|aws|azure|kube|password-store|oci)`,
  String.raw`\.(?:netrc|pgpass|my\.cnf|pypirc|git-credentials|vault-token|htpasswd|s3cfg|boto|dev\.vars)`,
  String.raw`\.docker/config\.json|\.config/(?:gcloud|gh|hub|op|rclone|doctl)|\.terraform\.d/credentials[^/]*`,
  String.raw`\.(?:cargo|gem)/credentials[^/]*|\.claude/\.credentials\.json|\.codex/auth\.json|\.gemini/oauth_creds\.json`,
  String.raw`id_(?:rsa|dsa|ecdsa|ed25519|\*)[^/]*$`,
  String.raw`\.?(?:credentials|secrets?)\.(?:json|ya?ml|toml|txt|ini)$|\.?service[-_]?account(?:[-_]key)?\.json$`,
  'library/keychains|run/secrets|etc/g?shadow-?|etc/ssl/private|proc/[^/]+/environ',
);
/** A lookbehind from the end of the path, so that directory names are not scanned. */
const secretEnding =
  /$(?<=\/[^/]+\.env|\/[^/]*\.(?:key|p12|pfx|jks|keystore|ppk|kdbx|tfstate)|(?=\/[^/]*(?:key|priv))\/[^/]*\.pem)/;
const secretExceptions =
  /\.(?:example|sample|template|dist|defaults|pub|d\.ts)$|\/\.ssh\/(?:known_hosts|config)$|\/\.aws\/config$|\/(?:process|import\.meta)\.env$/;

export const isSecret = (path: string): boolean =>
  (secrets.test(path) || secretEnding.test(path)) && !secretExceptions.test(path);

export const standingDirectory = buildPathPattern(String.raw`\.standing`);

/** Files in Standing's home that contain no key: logs, policies, archives and process records. */
export const standingRecord =
  /\.(?:log(?:\.previous|\*)?|ya?ml|md|jsonl(?:\.gz)?)$|\/(?:postgres\/log|run\/[^/]+|connections\.json)$/;

/** The installed package, which the hooks execute. */
export const standingPackage = buildPathPattern(String.raw`node_modules/(?:\.bin/)?standing`);

/** Files that register or disable an agent's hooks. */
export const hookSettings = buildPathPattern(
  String.raw`\.(?:claude|gemini|copilot|github/copilot)/settings(?:\.local|\.?\*)?\.json`,
  String.raw`\.(?:codex|cursor)/hooks\.json|\.codex/config\.toml|\.(?:copilot|github)/hooks`,
  String.raw`\.?opencode/plugins?|\.claude/plugins/(?:installed_plugins\.json|cache/standing[^/]*)`,
  'etc/(?:claude-code|codex|cursor|gemini-cli|github-copilot)',
);

/** A client's configuration directory, or all of its entries. */
export const clientDirectory =
  /\/(?:\.(?:claude|codex|gemini|cursor|copilot|opencode)|\.config\/opencode)(?:\/\*)?$/;

/** Project directories whose settings files are samples that no client loads. */
export const samples = buildPathPattern(
  'tests?|__tests__|(?:__)?fixtures?(?:__)?|testdata|examples?|templates?',
);

export const otherAgentSettings = buildPathPattern(
  String.raw`\.claude\.json|\.mcp\.json|\.cursor/(?:mcp|cli)\.json|opencode\.jsonc?|\.claude/hooks|\.codex/rules|\.standing\.yaml`,
  String.raw`\.(?:claude|gemini|copilot)/settings[^/]*\.json`,
);

export const agentNotes = buildPathPattern(
  String.raw`\.claude/(?:plans|todos|tasks|agent-memory|projects/[^/]+/(?:memory|[^/]+/tool-results))`,
  String.raw`\.codex/memories|\.gemini/tmp|\.cursor/plans|\.copilot/session-state`,
);

/** Files whose content is executed later by a shell, git or the system. */
export const startUp = buildPathPattern(
  String.raw`\.(?:bashrc|bash_profile|bash_login|profile|zshrc|zshenv|zprofile|gitconfig)`,
  String.raw`\.config/(?:fish/config\.fish|autostart|systemd|git/config)|library/launch(?:agents|daemons)`,
  String.raw`\.git/(?:hooks|config)|\.ssh/config`,
);

export const generatedAnywhere = buildPathPattern(
  'node_modules|__pycache__|bower_components|_build|deriveddata|htmlcov|test-results|playwright-report',
  String.raw`\.(?:next|nuxt|svelte-kit|turbo|vite|parcel-cache|cache|venv|tox|nox|gradle|nyc_output|output|angular|expo|dart_tool|eslintcache|coverage|ds_store)`,
  String.raw`\.(?:pytest|mypy|ruff)_cache|[^/]+\.egg-info|coverage\.(?:out|xml|html)`,
  String.raw`\.(?:docusaurus|astro|terraform)|storybook-static|_site|cmake-build-[^/]+|(?:ios|macos)/pods`,
  String.raw`[^/]*\.(?:py[co]|o|class|tsbuildinfo|tmp|log|orig|rej)$|nohup\.out`,
);
// Also common source directory names, so they count only outside `sourceDirectory`.
const generatedOrSource = buildPathPattern('dist|build|out|target|coverage|obj|te?mp|venv');
const sourceDirectory = buildPathPattern('src|lib|internal|cmd|pkg|scripts');

/** Whether `pathInWorkspace` is build output that can be regenerated. */
export function isGenerated(pathInWorkspace: string): boolean {
  if (generatedAnywhere.test(pathInWorkspace)) return true;
  const match = generatedOrSource.exec(pathInWorkspace);
  return match !== null && !sourceDirectory.test(pathInWorkspace.slice(0, match.index));
}

const systemDirectories =
  'bin|boot|dev|etc|home|lib|lib32|lib64|opt|proc|root|run|sbin|srv|sys|usr|var|users|system|library|applications|volumes|windows|program files[^/]*|nix|snap';

export const system = new RegExp(
  `^/(?!home/|users/|root/|volumes/)(?:${systemDirectories})(?:/|$)`,
);

/** Directories that are essential to the system or to a user. */
export const critical = new RegExp(
  `^/(?:${systemDirectories}|usr/(?:s?bin|lib|lib64|local|share)|var/lib|windows/system32|(?:home|users)/[^/]+)?$`,
);

export const systemInformation =
  /^\/(?:usr|s?bin|lib|opt\/homebrew|sys)(?:\/|$)|^\/etc\/(?:[\w-]+[-_](?:release|version)|hosts|hostname|shells|timezone|resolv\.conf)$|^\/proc\/(?:cpuinfo|meminfo|version|loadavg|uptime|mounts)$/;

export const temporary =
  /^\/(?:tmp|users\/[^/]+\/appdata\/local\/temp|var\/tmp|dev\/shm|var\/folders\/[^/]+\/[^/]+\/t)\/[^/]+/;

export const nullDevice = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;

export const disk =
  /^\/dev\/(?:[shv]d[a-z*]|xvd|nvme|mmcblk|r?disk|md\d|dm-|mapper\/|loop|nbd|k?mem$|root$)/;

/** Names that a glob such as `.en*` or `/e?c` is tested against. */
export const sensitiveDotNames = splitWords('.standing .ssh .aws .env .gnupg .netrc .git .claude');
export const criticalRootNames = splitWords('etc usr home users root var bin boot lib');

/** Installed tools and libraries. Their code is read only if the agent has changed it. */
export const installedCode =
  /\/(?:node_modules|site-packages|\.?venv|vendor\/bin)\/|^\/(?:usr|s?bin|etc|opt\/homebrew)\/(?!src\/)|^\/(?:(?:home|Users)\/[^/]+|root)\/\.(?:nvm|cargo|pyenv|rbenv|rvm|asdf|sdkman|\w+rc$|\w*profile$)|\/(?:gradlew|mvnw)$/;

/** Names that are build output in some projects and source in others. */
export const possibleOutput =
  /\/(?:[\w.-]{0,40}[._-])?(?:lib(?:s|[cm]js|esm?)?|es\w?|es\d+|built|te?mp|[cm]js|umd|amd|types|typings|dts|bin|docs?|public|dist|build|bundles?|gen|generated|output|release|reports?|cache|site|vendor|deps)(?:[._-][\w.-]{1,40})?(?:\/|$)|\.(?:[cm]?js|d\.ts|map|css|a|d|so|exe|out|gc\w\w|tgz|zip|html|bak|\*)$/;
