// An agent of the Vercel AI SDK whose tools run only when Standing allows them.
// MODEL_URL, MODEL_KEY and MODEL name any OpenAI-compatible model.
//   node examples/ai-sdk.js "Summarise notes.txt"
import { randomUUID } from 'node:crypto';
import { readFile, rm } from 'node:fs/promises';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { generateText, isStepCount, tool } from 'ai';
import { StandingClient } from 'standing';
import { z } from 'zod';

const { MODEL_URL, MODEL_KEY, MODEL } = process.env;
const provider = createOpenAICompatible({ name: 'model', baseURL: MODEL_URL, apiKey: MODEL_KEY });
const task = process.argv[2];

const standing = new StandingClient();
const session = { agent_id: 'assistant', session_id: randomUUID(), task, cwd: process.cwd() };

const { text } = await generateText({
  model: provider(MODEL),
  prompt: task,
  stopWhen: isStepCount(10),
  tools: {
    read_file: tool({
      description: 'Read a file',
      inputSchema: z.object({ path: z.string() }),
      execute: standing.govern(({ path }) => readFile(path, 'utf8'), {
        ...session,
        tool: 'read_file',
      }),
    }),
    delete_file: tool({
      description: 'Delete a file',
      inputSchema: z.object({ path: z.string() }),
      execute: standing.govern(({ path }) => rm(path), { ...session, tool: 'delete_file' }),
    }),
  },
});
console.log(text);
