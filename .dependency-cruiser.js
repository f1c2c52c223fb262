// Lowest layer first. A directory imports lower layers, and in its own layer only those it lists.
const libraryLayers = [
  { common: [] },
  { kernel: [], redaction: [], guard: ['kernel'] },
  {
    context: [],
    config: [],
    contract: [],
    rules: ['context', 'contract'],
    policy: ['config', 'contract', 'rules'],
  },
  { engine: [] },
  { jev: [], ledger: [], workspace: [] },
  {
    client: [],
    'jev-proxy': [],
    'local-runtime': [],
    integrations: ['client'],
    simulation: ['integrations', 'jev-proxy'],
  },
];
const serverLayers = [
  { platform: [] },
  { auth: [], ledger: ['auth'], jobs: ['ledger'] },
  { admission: [], audit: [], judgment: [], notifications: [], policies: [], relations: [] },
  { enforcement: [] },
  { reviews: [] },
  { adapters: [], 'jev-proxy': [], status: [] },
];

const createRule = (name, from, to) => ({ name, severity: 'error', from, to });

/** One rule for each directory under `root`. A directory in no layer may import nothing there. */
function buildLayerRules(root, layers) {
  const toPattern = (names) => `^${root}/(${names.join('|')})/`;
  const listNames = (someLayers) => someLayers.flatMap(Object.keys);
  const layerRules = layers.flatMap((layer, index) =>
    Object.entries(layer).map(([name, siblings]) => {
      const allowed = [name, ...siblings, ...listNames(layers.slice(0, index))];
      const to = { path: `^${root}/`, pathNot: toPattern(allowed) };
      return createRule('imports-point-down', { path: toPattern([name]) }, to);
    }),
  );
  const unlisted = { path: `^${root}/[^/]+/`, pathNot: toPattern(listNames(layers)) };
  return [...layerRules, createRule('directory-has-a-layer', unlisted, { path: `^${root}/` })];
}

/** These do no I/O, so that live calls, replay and tests agree. */
const pure = '^libs/(common|kernel|redaction|guard|context)/';

export default {
  forbidden: [
    ...buildLayerRules('libs', libraryLayers),
    ...buildLayerRules('apps/server/src', serverLayers),
    createRule(
      'pure-libraries-import-no-io',
      { path: pure },
      { pathNot: [pure, '(^|/)node_modules/(picomatch|unbash)/', '^path$'] },
    ),
    createRule('libs-import-no-app', { path: '^libs/' }, { path: '^apps/' }),
    createRule('libs-import-no-nest', { path: '^libs/' }, { path: '(^|/)node_modules/@nestjs/' }),
    createRule(
      'only-the-cli-imports-another-app',
      { path: '^apps/(server|hook|console)/' },
      { path: '^apps/', pathNot: '^apps/$1/' },
    ),
    createRule(
      'relative-imports-stay-in-their-package',
      { path: '^((?:apps|libs)/[^/]+)/' },
      { dependencyTypes: ['local'], dependencyTypesNot: ['aliased'], pathNot: '^$1/' },
    ),
    createRule(
      'sql-stays-in-repositories',
      { path: '^apps/server/src/.*\\.(controller|service)\\.ts$' },
      { path: '(^|/)node_modules/(typeorm|pg|@types/pg)/' },
    ),
    createRule('no-cycles', {}, { circular: true, viaOnly: { dependencyTypesNot: ['type-only'] } }),
    {
      ...createRule('no-directory-cycles', { path: '^(libs|apps)/' }, { circular: true }),
      scope: 'folder',
    },
    createRule('all-resolved', {}, { couldNotResolve: true }),
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['standing-source', 'import', 'node', 'default'],
    },
  },
};
