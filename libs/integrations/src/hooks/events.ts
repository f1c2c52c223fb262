/** The events registered for each client. For OpenCode, the plugin's hook names. */
export const hookEvents = {
  claude: [
    'SessionStart',
    'UserPromptSubmit',
    'PreToolUse',
    'PreSkillShellCommand',
    'PostToolUse',
    'PostToolUseFailure',
    'Stop',
    'SessionEnd',
  ],
  codex: ['SessionStart', 'UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop'],
  gemini: ['SessionStart', 'BeforeAgent', 'BeforeTool', 'AfterTool'],
  cursor: [
    'sessionStart',
    'beforeSubmitPrompt',
    'preToolUse',
    'beforeShellExecution',
    'beforeMCPExecution',
    'postToolUse',
    'postToolUseFailure',
  ],
  copilot: [
    'sessionStart',
    'userPromptSubmitted',
    'preToolUse',
    'postToolUse',
    'postToolUseFailure',
  ],
  opencode: [
    'config',
    'command.execute.before',
    'chat.message',
    'experimental.chat.system.transform',
    'tool.execute.before',
    'tool.execute.after',
    'event',
  ],
} satisfies Record<string, string[]>;

export type ClientName = keyof typeof hookEvents;
