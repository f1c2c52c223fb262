const call = {
  agent_id: 'coder',
  session_id: 's1',
  tool: 'Bash',
  input: { command: 'npm test' },
  cwd: '/srv/shop',
};
const policy = 'name: fuzzed\nversion: 1\nextends: balanced\n';
const question = { type: 'noul', instructions: 'Is it urgent?' };

/** Values for fields whose schema alone does not yield a valid value. */
const examplesByField = {
  ...call,
  scope: 'default',
  kind: 'beyond_scope',
  rule: 'upload',
  model: 'jev-1.13.0',
  questions: { urgent: question },
  yaml: policy,
  source: policy,
  policy: 'balanced',
};

export const exampleCall = call;

/** Generates values for a JSON schema, using ids that the service has returned. */
export class ExampleGenerator {
  ids = [];

  constructor(random) {
    this.random = random;
  }

  generateValue(schema = {}, name = '', depth = 0) {
    const { nextInt, chance, pick } = this.random;
    const choices = schema.oneOf ?? schema.anyOf ?? schema.allOf;
    if (choices) return this.generateValue(pick(choices), name, depth);
    if (schema.enum) return pick(schema.enum);
    // A long poll would be reported as a timeout.
    if (name === 'wait_seconds') return 0;
    if (Object.hasOwn(examplesByField, name) && chance(0.9)) return examplesByField[name];
    if (schema.format === 'uuid') return pick(chance(0.5) ? this.ids.slice(-5) : this.ids);
    if (schema.format === 'date-time') return new Date(Date.now() + nextInt(1e7)).toISOString();
    switch (schema.type) {
      case 'boolean':
        return chance(0.5);
      case 'integer':
      case 'number':
        return pick([schema.minimum ?? 0, schema.maximum ?? 100, schema.default ?? 1]);
      case 'array':
        return Array.from({ length: (schema.minItems ?? 0) + nextInt(3) }, () =>
          this.generateValue(schema.items, '', depth + 1),
        );
      case 'object':
        return this.#generateObject(schema, depth + 1);
      default:
        return pick(['coder', 'balanced', 'default', 'Fix the cart test', '1']);
    }
  }

  #generateObject({ properties, required = [], additionalProperties }, depth) {
    if (!properties) return { first: this.generateValue(additionalProperties || {}, '', depth) };
    const isGiven = ([name]) => required.includes(name) || this.random.chance(0.5 / depth);
    const fields = Object.entries(properties).filter(isGiven);
    return Object.fromEntries(
      fields.map(([name, schema]) => [name, this.generateValue(schema, name, depth)]),
    );
  }
}
