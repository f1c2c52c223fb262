/** Mock Jev script: scores a chunk 2 if it contains NEEDED, 1 for BACKGROUND, and otherwise 0. */
export const scoreByMarker = ({ state }) =>
  Object.fromEntries(
    Object.entries<string>(state).map(([id, text]) => [
      id,
      text.includes('NEEDED') ? 2 : text.includes('BACKGROUND') ? 1 : 0,
    ]),
  );

export const generateLines = (count, word = 'line') =>
  Array.from({ length: count }, (_, index) => `${word} ${index}`).join('\n');

export const createUserTurn = (content) => ({ role: 'user', content });
export const createAgentTurn = (content) => ({ role: 'assistant', content });
export const createToolUse = (id, command = 'ls') =>
  createAgentTurn([{ type: 'tool_use', id, name: 'Bash', input: { command } }]);
export const createToolResult = (id, content) =>
  createUserTurn([{ type: 'tool_result', tool_use_id: id, content }]);
export const createToolCalls = (...ids) => ({
  ...createAgentTurn(null),
  tool_calls: ids.map((id) => ({ id, type: 'function', function: { name: 'f', arguments: '{}' } })),
});
export const createToolReply = (tool_call_id, content) => ({ role: 'tool', tool_call_id, content });
