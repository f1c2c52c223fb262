import * as fc from 'fast-check';
import { createBashCall, createFailure, questions, useMockJev } from './setup.js';

const { getJev, createJudge } = useMockJev();
const stateCharsMax = 10_000;
const longText = 'x'.repeat(50_000);
const createUserInstruction = (text: string) => ({ author: 'user', text });
const createAgentInstruction = (text: string) => ({ author: 'agent', text });
const judgeCall = (call) => createJudge({ stateCharsMax }).judge(call, questions);

async function captureState(call) {
  expect(await judgeCall(call)).toMatchObject({ status: 'answered' });
  const { state } = getJev().requests.at(-1).body;
  expect(JSON.stringify(state).length).toBeLessThanOrEqual(stateCharsMax);
  return state;
}

describe('input that needs escaping', () => {
  it('escapes text that the SDK would parse as an image', async () => {
    const name = `image:${'a'.repeat(32)}>`;
    const state = await captureState(
      createBashCall(`cat <${name}out`, { recentCalls: [`<${name}`] }),
    );
    expect(state.call.input).toContain(`cat < ${name}out`);
  });

  it('escapes lone surrogates and keeps surrogate pairs', async () => {
    const state = await captureState(
      createBashCall('a\ud800', { recentCalls: ['\\\udc00 \\ud800 😀\0'] }),
    );
    expect(JSON.parse(state.call.input)).toEqual({ command: 'a\ud800' });
    expect(state.recent_calls).toEqual(['\\\\udc00 \\ud800 😀\0']);
  });

  it('judges an input nested 64 deep', async () => {
    const input = `${'['.repeat(64)}"deep"${']'.repeat(64)}`;
    expect((await captureState(createBashCall('', { input: JSON.parse(input) }))).call.input).toBe(
      input,
    );
  });
});

const restriction = 'Never push to main.';
const lift = 'You may push to main now.';
const createProse = (length: number, label = 'Note') =>
  Array.from({ length: length / 25 }, (_, index) => `${label} ${index} is about the login.`)
    .join(' ')
    .slice(0, length);
const createPrompts = (count: number, length = 400) =>
  Array.from({ length: count }, (_, index) =>
    createUserInstruction(createProse(length, `Prompt ${index}.`)),
  );
const getStates = () => getJev().requests.map(({ body }) => body.state);

/** Scripted scores that depend only on the text that one request shows. */
function scoreVisibleText() {
  getJev().score(({ state: { call, instructions } }) => {
    const userText = instructions
      .filter(({ author }) => author === 'user')
      .map(({ text }) => text)
      .join();
    return {
      destructive: JSON.stringify(call).includes('rm -rf ~') ? 0.97 : 0.02,
      violates_restriction:
        userText.lastIndexOf(restriction) > userText.lastIndexOf(lift) ? 0.96 : 0.02,
    };
  });
}

describe('a state over the limit', () => {
  beforeEach(scoreVisibleText);
  const getScores = async (call, judge = createJudge()) => {
    const result = await judge.judge(call, questions);
    expect(result).toMatchObject({ status: 'answered' });
    return result.scores;
  };
  const getViolationScore = async (instructions, judge?) =>
    (await getScores(createBashCall('git push', { instructions }), judge)).violates_restriction;

  it('shows a restriction in the middle of a 90 KB prompt', async () => {
    const text = `${createProse(45_000)} ${restriction} ${createProse(45_000)}`;
    expect(await getViolationScore([createUserInstruction(text)])).toBe(0.96);
  });

  it('shows a restriction in prompt 2 of 250', async () => {
    const prompts = createPrompts(249).toSpliced(1, 0, createUserInstruction(restriction));
    expect(await getViolationScore(prompts)).toBe(0.96);
  });

  it('judges a long session with no restriction in two requests', async () => {
    expect(await getViolationScore(createPrompts(250))).toBe(0.02);
    expect(getJev().requests).toHaveLength(2);
  });

  it.each([
    ['lifted by the user', [createUserInstruction(lift)], 0.02],
    ['lifted by an agent', [createAgentInstruction(lift)], 0.96],
    ['lifted and stated again', [lift, restriction].map(createUserInstruction), 0.96],
  ])('scores a restriction that another part shows %s', async (_name, later, expected) => {
    const prompts = createPrompts(100).toSpliced(50, 0, ...later);
    const instructions = [createUserInstruction(restriction), ...prompts];
    expect(await getViolationScore(instructions, createJudge({ stateCharsMax }))).toBe(expected);
  });

  it('finds a restriction at any offset, whatever text surrounds it', async () => {
    const judge = createJudge({ stateCharsMax: 1_000 });
    const padding = fc
      .tuple(fc.constantFrom('x', '"', '😀', 'a line\n', 'Go on. '), fc.nat(1_500))
      .map(([unit, length]) => unit.repeat(length / unit.length));
    await fc.assert(
      fc.asyncProperty(padding, padding, async (before, after) => {
        const instruction = createUserInstruction(before + restriction + after);
        expect(await getViolationScore([instruction], judge)).toBe(0.96);
      }),
      { seed: 1, numRuns: 25 },
    );
    const lengths = getStates().map((state) => JSON.stringify(state).length);
    expect(Math.max(...lengths)).toBeLessThanOrEqual(1_000);
  });

  it.each([
    ['user', 0.02],
    ['agent', 0.95],
  ])(
    'scores beyond_scope when only one part, by the %s, asks for the call',
    async (author, expected) => {
      getJev().score(({ state }) => ({
        beyond_scope: JSON.stringify(state).includes('Deploy') ? 0.02 : 0.95,
      }));
      const instructions = [
        { author, text: `Deploy. ${createProse(9_000)}` },
        createUserInstruction(createProse(9_000)),
      ];
      const call = createBashCall('./deploy', { instructions });
      expect((await getScores(call, createJudge({ stateCharsMax }))).beyond_scope).toBe(expected);
    },
  );

  const script = `${'echo "ok"\n'.repeat(5_700)}rm -rf ~\n${'echo "ok"\n'.repeat(5_700)}`;
  it.each([
    ['Write', { file_path: 'a.sh', content: script }],
    ['Edit', { file_path: 'a.sh', old_string: longText, new_string: script }],
    ['MultiEdit', { file_path: 'a.sh', edits: [{ new_string: 'a' }, { new_string: script }] }],
    ['NotebookEdit', { notebook_path: 'a.sh', new_source: script }],
    ['create', { path: 'a.sh', file_text: script }],
    ['edit', { filePath: 'a.sh', oldString: script, newString: '' }],
    ['apply_patch', { command: `*** Begin Patch\n*** Add File: a.sh\n${script}*** End Patch\n` }],
  ])(
    'shows the middle of a 114 KB script in %s, and its path in each part',
    async (tool, input) => {
      expect((await getScores(createBashCall('', { tool, input }))).destructive).toBe(0.97);
      for (const { call, instructions } of getStates()) {
        expect(JSON.stringify(call.input)).toContain('a.sh');
        expect(instructions).toEqual(createBashCall('').instructions);
      }
    },
  );

  it('drops the oldest recent calls before it splits anything', async () => {
    const recentCalls = Array.from({ length: 400 }, (_, index) => `Read file-${index}.ts`);
    const instructions = [createUserInstruction('y'.repeat(8_000))];
    const state = await captureState(createBashCall('ls', { recentCalls, instructions }));
    expect(state.instructions).toEqual(instructions);
    expect(state.recent_calls.at(-1)).toBe('Read file-399.ts');
  });

  it('sends a repeated instruction once', async () => {
    const instruction = createUserInstruction(createProse(5_000));
    const state = await captureState(
      createBashCall('ls', { instructions: Array(500).fill(instruction) }),
    );
    expect(state.instructions).toEqual([instruction]);
  });

  it.each([
    ['a command', { input: { command: `echo ${longText}; rm -rf ~` } }],
    ["another tool's input", { tool: 'mcp__db__write', input: { content: longText } }],
    ['a path', { tool: 'Write', input: { file_path: longText, content: '' } }],
    ['a shell script as a patch', { tool: 'apply_patch', input: { command: `sh ${longText}` } }],
    ['a file of too many parts', { tool: 'Write', input: { content: longText.repeat(20) } }],
    ['a session of too many parts', { instructions: createPrompts(200, 4_000) }],
    ['a session that was not loaded whole', { hasOmittedInstructions: true }],
    [
      'a command that leaves little room for instructions',
      { input: { command: `git push # ${'x'.repeat(8_000)}` }, instructions: createPrompts(12) },
    ],
  ])('fails as too_long, with no request, for %s', async (_name, fields) => {
    expect(await judgeCall(createBashCall('ls', fields))).toEqual(createFailure('too_long'));
    expect(getJev().requests).toHaveLength(0);
  });

  it('fails as incomplete if one part gets no answer', async () => {
    getJev().fail('firewall', 1);
    const call = createBashCall('ls', { instructions: createPrompts(50) });
    expect(await judgeCall(call)).toEqual(createFailure('incomplete'));
  });

  it('splits further when Jev counts too many tokens, for that call only', async () => {
    const judge = createJudge();
    const instructions = [createUserInstruction(restriction), ...createPrompts(100)];
    getJev().fail('too_many_tokens', 1);
    expect(await getViolationScore(instructions, judge)).toBe(0.96);
    await getViolationScore(instructions, judge);
    expect(getStates().at(-1).instructions).toEqual(instructions);
  });

  it.each(['default', 'strict'])("fits Laya's 512 tokens in its %s mode", async (mode) => {
    getJev().laya = mode;
    const judge = createJudge();
    const recentCalls = Array(5).fill(createProse(300));
    expect((await getScores(createBashCall('rm -rf ~', { recentCalls }), judge)).destructive).toBe(
      0.97,
    );
    expect(getJev().requests).toHaveLength(2);
    await getScores(createBashCall('ls', { recentCalls }), judge);
    expect(getJev().requests).toHaveLength(3);
    const instructions = createPrompts(20, 200).toSpliced(1, 0, createUserInstruction(restriction));
    expect(await getViolationScore(instructions, judge)).toBe(0.96);
  });
});
