import { JevJudge } from '#jev';
import { createBashCall, createFailure, questions, useMockJev } from './setup.js';

const { getJev, createJudge } = useMockJev();

it('asks three nouls in one uncompressed request, with the call first', async () => {
  getJev().score(() => ({ beyond_scope: 0.9 }));
  expect(await createJudge().judge(createBashCall('ls'), questions)).toEqual({
    status: 'answered',
    model: 'jev-1.13.0',
    wording: expect.stringMatching(/^[0-9a-f]{12}$/),
    scores: { beyond_scope: 0.9, destructive: 0.02, violates_restriction: 0.02 },
    inputTokens: expect.any(Number),
    latencyMs: expect.any(Number),
  });
  expect(getJev().requests).toHaveLength(1);
  const [{ body, headers }] = getJev().requests;
  expect(headers['content-encoding']).toBeUndefined();
  expect(Object.values(body.questions).map(({ type }) => type)).toEqual(['noul', 'noul', 'noul']);
  expect(Object.entries(body.state)).toEqual([
    ['call', { tool: 'Bash', input: { command: 'ls' }, cwd: '/home/dev/shop' }],
    ['instructions', [{ author: 'user', text: 'Fix the login test' }]],
    ['recent_calls', ['Read login.ts']],
  ]);
});

it('derives the prompt version from the text, including custom questions', async () => {
  const getPromptVersion = async (requested) =>
    (await createJudge().judge(createBashCall('ls'), requested)).wording;
  const version = await getPromptVersion({ destructive: true, pays: 'Does `call` pay?' });
  expect(getJev().requests[0].body.questions.pays.instructions).toContain('Does `call` pay?');
  expect(await getPromptVersion({ pays: 'Does `call` pay?', destructive: true })).toBe(version);
  expect(await getPromptVersion({ destructive: true, pays: 'Does `call` spend?' })).not.toBe(
    version,
  );
});

it('reports the model that answered', async () => {
  getJev().fail('changed_model');
  expect(await createJudge().judge(createBashCall('ls'), questions)).toMatchObject({
    model: 'jev-1.14.0',
  });
});

it.each([{}, { unheard_of: true }])(
  'resolves to a failed judgment for the questions %j',
  async (requested) => {
    expect(await createJudge().judge(createBashCall('ls'), requested)).toEqual(
      createFailure('refused'),
    );
    expect(getJev().requests).toHaveLength(0);
  },
);

describe('settings', () => {
  // These judges are only constructed: nothing is sent.
  it.each([
    [undefined, 'https://api.typesafe.ai', 'jev-1.13.0'],
    ['https://openrouter.ai/api/v1/', 'https://openrouter.ai/api', 'typesafe/jev-1.13'],
    [
      'https://ai-gateway.vercel.sh/typesafe/',
      'https://ai-gateway.vercel.sh/typesafe',
      'typesafe-ai/jev',
    ],
    ['http://127.0.0.1:8000/v1', 'http://127.0.0.1:8000', 'jev-1.13.0'],
  ])('normalizes the base URL %s', (given, baseUrl, model) => {
    expect(new JevJudge({ apiKey: 'k', baseUrl: given })).toMatchObject({ baseUrl, model });
  });

  it.each([
    [{ baseUrl: 'localhost:8000' }, /base URL/],
    [{ deadlineMs: 0 }, /deadlineMs/],
    [{ inFlightMax: NaN }, /inFlightMax/],
  ])('rejects the settings %j', (settings, message) => {
    expect(() => createJudge(settings)).toThrow(message);
  });

  it("ignores the SDK's environment variables", async () => {
    const debug = jest.spyOn(console, 'debug');
    jest.replaceProperty(process, 'env', {
      TYPESAFE_BASE_URL: `${getJev().url}/elsewhere`,
      TYPESAFE_DEFAULT_MODEL: 'jev-latest',
      TYPESAFE_LOG_LEVEL: 'debug',
    });
    try {
      expect(createJudge({ baseUrl: undefined }).baseUrl).toBe('https://api.typesafe.ai');
      expect(await createJudge().judge(createBashCall('ls'), questions)).toMatchObject({
        model: 'jev-1.13.0',
      });
      expect(debug).not.toHaveBeenCalled();
    } finally {
      jest.restoreAllMocks();
    }
  });
});
