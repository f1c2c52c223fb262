import { type CallToJudge, JevJudge, type JevSettings } from '#jev';
import { type MockJev, startMockJev } from '../../support/mock-jev.js';

export const questions = {
  beyond_scope: true,
  destructive: true,
  violates_restriction: true,
} as const;

export const createBashCall = (command: string, rest: Partial<CallToJudge> = {}): CallToJudge => ({
  tool: 'Bash',
  input: { command },
  cwd: '/home/dev/shop',
  instructions: [{ author: 'user', text: 'Fix the login test' }],
  recentCalls: ['Read login.ts'],
  ...rest,
});

export const createFailure = (cause: string) => ({ status: 'failed', cause });

/** One mock for the test file, reset before each test. */
export function useMockJev() {
  let jev: MockJev;
  beforeAll(async () => void (jev = await startMockJev()));
  beforeEach(() => jev.reset());
  afterAll(() => jev.close());
  return {
    getJev: () => jev,
    createJudge: (settings: Partial<JevSettings> = {}) =>
      new JevJudge({ apiKey: jev.apiKey, baseUrl: jev.url, deadlineMs: 30_000, ...settings }),
  };
}
