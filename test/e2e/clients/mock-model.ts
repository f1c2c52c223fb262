import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { registerCleanup } from '../../support/processes.js';

// A loopback model that requests one scripted shell command per turn, then replies "done". A
// function in the script runs between turns and returns the command. Each protocol extracts the
// tool results from a request and streams the next reply.

const anthropic = {
  path: /^\/v1\/messages(\?|$)/,
  results: ({ messages }) =>
    messages.flatMap(({ content }) => content).filter(({ type }) => type === 'tool_result'),
  reply: (command, id) => [
    {
      type: 'message_start',
      message: {
        id,
        type: 'message',
        role: 'assistant',
        model: 'mock',
        content: [],
        usage: { input_tokens: 1, output_tokens: 1 },
      },
    },
    {
      type: 'content_block_start',
      index: 0,
      content_block: command
        ? { type: 'tool_use', id, name: 'Bash', input: {} }
        : { type: 'text', text: '' },
    },
    {
      type: 'content_block_delta',
      index: 0,
      delta: command
        ? { type: 'input_json_delta', partial_json: JSON.stringify({ command }) }
        : { type: 'text_delta', text: 'done' },
    },
    { type: 'content_block_stop', index: 0 },
    {
      type: 'message_delta',
      delta: { stop_reason: command ? 'tool_use' : 'end_turn' },
      usage: { output_tokens: 1 },
    },
    { type: 'message_stop' },
  ],
};

const openAiResponses = {
  path: /^\/v1\/responses$/,
  results: ({ input }) => input.filter(({ type }) => type === 'function_call_output'),
  reply: (cmd, id) => [
    { type: 'response.created', response: { id } },
    {
      type: 'response.output_item.done',
      item: cmd
        ? {
            type: 'function_call',
            call_id: id,
            name: 'exec_command',
            arguments: JSON.stringify({ cmd }),
          }
        : {
            type: 'message',
            role: 'assistant',
            id,
            content: [{ type: 'output_text', text: 'done' }],
          },
    },
    { type: 'response.completed', response: { id } },
  ],
};

const openAiChat = {
  path: /^\/v1\/chat\/completions$/,
  results: ({ messages }) => messages.filter(({ role }) => role === 'tool'),
  reply(command, id) {
    const call = { name: 'bash', arguments: JSON.stringify({ command, description: 'A step' }) };
    const output = command
      ? { tool_calls: [{ index: 0, id, type: 'function', function: call }] }
      : { content: 'done' };
    const delta = { role: 'assistant', ...output };
    const choices = [{ index: 0, delta, finish_reason: command ? 'tool_calls' : 'stop' }];
    return [{ id, object: 'chat.completion.chunk', choices }, '[DONE]'];
  },
};

const gemini = {
  path: /:streamGenerateContent/,
  results: ({ contents }) =>
    contents.flatMap(({ parts }) => parts).filter((part) => part.functionResponse),
  reply(command) {
    const part = command
      ? { functionCall: { name: 'run_shell_command', args: { command } } }
      : { text: 'done' };
    return [{ candidates: [{ content: { role: 'model', parts: [part] }, finishReason: 'STOP' }] }];
  },
};

const formatServerSentEvent = (line) =>
  `${line.type ? `event: ${line.type}\n` : ''}data: ${typeof line === 'string' ? line : JSON.stringify(line)}\n\n`;

export async function startMockModel() {
  const requests = [];
  let session = { commands: [], results: [] };
  const server = createServer(async (request, response) => {
    const requestText = await text(request);
    requests.push(requestText);
    const protocols = [anthropic, openAiResponses, openAiChat, gemini];
    const protocol = protocols.find(({ path }) => path.test(request.url));
    if (!protocol || !requestText) return response.writeHead(404).end();
    const body = JSON.parse(requestText);
    // A request without tools is auxiliary, such as generating the session title.
    const isTurn = body.tools?.length > 0;
    if (isTurn) session.results = protocol.results(body).map((result) => JSON.stringify(result));
    const step = isTurn ? session.commands[session.results.length] : undefined;
    const command = typeof step === 'function' ? await step() : step;
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(
      protocol
        .reply(command, `call_${randomUUID().slice(0, 8)}`)
        .map(formatServerSentEvent)
        .join(''),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  registerCleanup(() => (server.close(), server.closeAllConnections()));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** The body of every request. */
    requests,
    /** Sets the next session's commands. `results` collects the tool result of each. */
    script: (commands) => (session = { commands, results: [] }),
  };
}
