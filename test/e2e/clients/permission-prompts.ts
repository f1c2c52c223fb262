// Drives Claude Code and Codex over the JSON Lines protocols with which an editor shows their
// permission prompts. `answerPrompt` receives each prompt and returns true for Yes.

export const promptProtocols = {
  claude: {
    args: [
      '-p',
      '--verbose',
      '--input-format=stream-json',
      '--output-format=stream-json',
      '--permission-prompt-tool=stdio',
      '--permission-mode=default',
    ],
    createFirstMessage: (task) => ({ type: 'user', message: { role: 'user', content: task } }),
    isLastMessage: ({ type }) => type === 'result',
    createReply({ type, request, request_id }, { answerPrompt }) {
      if (type !== 'control_request') return undefined;
      const { input, decision_reason_type: source, decision_reason: reason } = request;
      const response = answerPrompt(input.command, source === 'hook' ? reason : undefined)
        ? { behavior: 'allow', updatedInput: input }
        : { behavior: 'deny', message: 'No thanks' };
      return { type: 'control_response', response: { subtype: 'success', request_id, response } };
    },
  },
  codex: {
    args: ['app-server'],
    createFirstMessage: () => ({
      id: 'initialize',
      method: 'initialize',
      params: { clientInfo: { name: 'test', version: '1' } },
    }),
    isLastMessage: ({ method }) => method === 'turn/completed',
    createReply({ id, method, params, result }, { task, cwd, answerPrompt }) {
      if (method?.endsWith('/requestApproval'))
        return { id, result: { decision: answerPrompt(params.command) ? 'accept' : 'decline' } };
      if (id === 'initialize') {
        const config = { bypass_hook_trust: true };
        const thread = { cwd, approvalPolicy: 'untrusted', sandbox: 'danger-full-access', config };
        return { id: 'thread', method: 'thread/start', params: thread };
      }
      if (id !== 'thread') return undefined;
      const turn = { threadId: result.thread.id, input: [{ type: 'text', text: task }] };
      return { id: 'turn', method: 'turn/start', params: turn };
    },
  },
};
