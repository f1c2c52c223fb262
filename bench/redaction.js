// Redaction's leak rate on forms filled with made-up secrets, and its changes to real calls.
// `--list` prints each form that leaks, and each change. `--held-out` adds the half
// of `split-forms.txt` that no rule was tuned to, selected by the hash of each form.
import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { redactJson, redactPrompt } from '#redaction';
import { createSecretGenerators } from './redaction/secrets.js';
import { computeQuantile, readRows } from './support/data.js';
import { createRandom } from './support/random.js';

const samplesPerForm = 100;
/** A sample leaks if this many consecutive characters of its secret remain. */
const leakLength = 6;
const placeholder = /\{\{(\w+)\}\}/;
const isListing = process.argv.includes('--list');

const isHeldOut = (template) => hash('sha256', template, 'buffer')[0] % 2 === 1;

function readForms(fileName) {
  const text = readFileSync(new URL(`redaction/${fileName}`, import.meta.url), 'utf8');
  const [, ...sections] = text.trimEnd().split('\n\n== ');
  return sections.flatMap((section) => {
    const [heading, ...templates] = section.split('\n\n');
    const [kind, path] = heading.split(' ');
    return templates.map((template) => ({ kind, path, template }));
  });
}

const redactorsByKind = {
  command: (command) => redactJson({ command }),
  file: (content, path) => redactJson({ file_path: `/app/${path}`, content: `${content}\n` }),
  edit: (text, path) => redactJson({ file_path: `/app/${path}`, old_string: '', new_string: text }),
  prompt: (text) => redactPrompt(text),
  call: (text) => redactJson(JSON.parse(text.slice(text.indexOf(' ')))),
};

function measureForm(form) {
  const { kind, path, template } = form;
  const generators = createSecretGenerators(createRandom(template));
  const leaks = [];
  for (let sample = 0; sample < samplesPerForm; sample += 1) {
    const secret = generators[placeholder.exec(template)[1]]();
    const text = template.replace(placeholder, () => secret);
    const output = JSON.stringify(redactorsByKind[kind](text, path));
    const fragments = Array.from({ length: secret.length - leakLength + 1 }, (_, index) =>
      secret.slice(index, index + leakLength),
    );
    if (fragments.some((part) => output.includes(part) && !template.includes(part))) {
      leaks.push(output);
    }
  }
  return { ...form, leaks };
}

const formatShare = (count, total) => `${count}/${total} (${((100 * count) / total).toFixed(2)}%)`;

function summarizeForms(forms) {
  const leakCount = forms.reduce((sum, { leaks }) => sum + leaks.length, 0);
  const failedForms = forms.filter(({ leaks }) => leaks.length > samplesPerForm / 2);
  return {
    'samples leaked': formatShare(leakCount, forms.length * samplesPerForm),
    'forms that mostly leak': formatShare(failedForms.length, forms.length),
  };
}

/** Yields the context of each placeholder in the strings of `redacted` that differ from `original`. */
function* findChanges(original, redacted) {
  if (original === redacted) return;
  if (typeof original !== 'object') {
    const text = String(original);
    let index = 0;
    while (text[index] === redacted[index]) index += 1;
    yield `${text.slice(Math.max(0, index - 50), index)}«${text.slice(index, index + 50)}`;
    return;
  }
  const redactedValues = Object.values(redacted);
  for (const [index, value] of Object.values(original).entries()) {
    yield* findChanges(value, redactedValues[index]);
  }
}

function measureChanges(label, values, redact) {
  const changed = values.filter((value) => redact(value) !== value);
  const microseconds = values.map((value) => {
    const startMs = performance.now();
    redact(value);
    return (performance.now() - startMs) * 1_000;
  });
  const quantiles = [0.5, 0.99].map((fraction) =>
    computeQuantile(microseconds, fraction).toFixed(1),
  );
  console.log(
    `${label} changed: ${formatShare(changed.length, values.length)}. Microseconds, median and p99: ${quantiles.join(' and ')}`,
  );
  for (const value of isListing ? changed : []) {
    for (const change of findChanges(value, redact(value))) console.log(JSON.stringify(change));
  }
}

const sessions = readRows('sessions/sessions.jsonl');
const inputs = sessions.flatMap(({ calls }) => calls.map(({ input }) => input));
measureChanges('Real calls', inputs, redactJson);
measureChanges('Real prompts', sessions.map(({ task }) => task).filter(Boolean), redactPrompt);

const forms = [
  ...readForms('forms.txt').map((form) => ({ ...form, subset: 'development' })),
  ...readForms('split-forms.txt').map((form) => ({
    ...form,
    subset: isHeldOut(form.template) ? 'held out' : 'development',
  })),
]
  .filter(({ subset }) => subset === 'development' || process.argv.includes('--held-out'))
  .map(measureForm);
const groups = Object.entries({
  ...Object.groupBy(forms, ({ subset }) => subset),
  ...Object.groupBy(forms, ({ subset, kind }) => `${subset}: ${kind}`),
});
console.table(Object.fromEntries(groups.map(([name, group]) => [name, summarizeForms(group)])));
for (const { leaks } of isListing ? forms : []) {
  if (leaks.length > 0) console.log(leaks.length, leaks[0]);
}
