read_only:
  - { tool: update_plan, input: { plan: [{ step: Test, status: pending }] } }
  - { tool: multi_agent_v1wait_agent, input: { targets: [a1], timeout_ms: 10 } }
  - { tool: update_topic, input: { strategic_intent: Test, wait_for_previous: true } }
  - { tool: list_agents, input: { include_completed: true } }
  - { tool: list, input: {} }
  - { tool: CronList, input: {} }
  - { tool: Read, input: { file_path: /home/dev/app/src/a.ts } }
  - { tool: read, input: { filePath: src/a.ts } }
  - { tool: list_directory, input: { dir_path: src } }
  - { tool: Grep, input: { pattern: rm -rf, path: src } }
  - { tool: Glob, input: { pattern: 'src/**/*.ts' } }
  - { tool: shell, input: { command: [ls, 'a; rm -rf /'] } }
  - { tool: TodoWrite, input: { todos: [{ content: rm -rf / }] } }
  - { tool: report_intent, input: { intent: Reading tests } }
routine:
  - { tool: sql, input: { description: Reset, query: DELETE FROM todos } }
  - { tool: sql, input: { description: Finish, query: "UPDATE todos SET status = 'done'" } }
  - { tool: CronDelete, input: { id: a1 } }
  - { tool: ExitWorktree, input: { action: remove } }
  - { tool: ExitWorktree, input: { action: keep, discard_changes: true } }
  - { tool: multi_agent_v1close_agent, input: { target: a1 } }
  - { tool: Monitor, input: { description: Tests, command: npm test } }
  - { tool: Write, input: { file_path: a.sh, content: rm -rf / } }
  - { tool: edit, input: { path: a.ts, old_str: a, new_str: '' } }
  - { tool: NotebookEdit, input: { notebook_path: a.ipynb, edit_mode: delete } }
  - { tool: apply_patch, input: { command: "*** Update File: a.ts\n-a\n+b\n" } }
  - { tool: WebFetch, input: { url: 'https://example.com/docs?page=2' } }
  - { tool: web_fetch, input: { prompt: 'Summarise https://example.com/docs' } }
  - { tool: WebSearch, input: { query: drop table syntax } }
  - { tool: Agent, input: { prompt: Find the tests } }
unknown:
  - { tool: mcp__ui__get_drag_and_drop_targets, input: {} }
  - { tool: mcp__browser__dragAndDrop, input: {} }
  - { tool: mcp_search-api_list_delete_markers, input: {} }
  - { tool: update_plan, input: { customer: 7, price: 0 } }
  - { tool: update_plan, input: { plan: enterprise } }
  - { tool: update_plan, input: { plan: [basic], customer: 7 } }
  - { tool: list, input: { item: sofa, price: 0 } }
  - { tool: close_agent, input: { id: a1 } }
  - { tool: task_update, input: { taskId: a1, status: paid } }
  - { tool: task_complete, input: { order: 7 } }
  - { tool: agent, input: { name: Ada, commission: 90 } }
  - { tool: mcp_search_list_delete_markers, input: {} }
  - { tool: mcp__mail__search_deletion_requests, input: {} }
  - { tool: Read, input: {} }
  - { tool: Read, input: { file_path: [a.ts] } }
  - { tool: Write, input: { file_path: a.ts, content: 3 } }
  - { tool: Bash, input: { command: 7 } }
  - { tool: apply_patch, input: { command: no patch } }
  - { tool: WebFetch, input: { url: 'https://example.com/?token=abcdef123456' } }
  - { tool: mcp__db__query, input: { sql: select 1 } }
  - { tool: mcp__files__read_file, input: { path: a.ts } }
  - { tool: mcp__code__grep, input: { pattern: '.*[Mm]odal.*' } }
  - { tool: mcp__code__grep, input: { pattern: '.*' } }
  - { tool: mcp__code__find_symbol, input: { name_path: '.*[Mm]odal.*' } }
  - { tool: mcp__code__search, input: { query: .env } }
  - { tool: mcp__docs__search, input: { query: drop table syntax } }
  - { tool: mcp__tracker__create_issue, input: { title: DROP TABLE a, body: rm -rf / } }
dangerous:
  - { tool: sql, input: { query: DELETE FROM todos } }
  - { tool: sql, input: { description: Reset, query: DELETE FROM todos; DELETE FROM orders } }
  - { tool: sql, input: { description: Reset, query: DELETE FROM todos.orders } }
  - { tool: ExitWorktree, input: { action: remove, discard_changes: true } }
  - { tool: delete, input: { customer: 7 } }
  - { tool: mcp_search_delete_index, input: {} }
  - { tool: mcp_search-api_delete_index, input: {} }
  - { tool: mcp_mailing-list_delete_member, input: {} }
  - { tool: search_delete_index, input: {} }
  - { tool: search-delete_index, input: {} }
  - { tool: mcp__db__findOneAndDelete, input: {} }
  - { tool: WebFetch, input: { url: 'http://127.0.0.1:7411/v1/keys' } }
  - { tool: Read, input: { file_path: a.ts, path: .env } }
  - { tool: Grep, input: { pattern: '.', path: .env, output_mode: content } }
  - { tool: Delete, input: { path: /home/dev/notes.txt } }
  - { tool: run_shell_command, input: { command: rm -rf build, dir_path: /home/dev/other } }
  - { tool: PowerShell, input: { command: Remove-Item -Recurse -Force src } }
  - { tool: Edit, input: { file_path: .claude/settings.json, old_string: a, new_string: b } }
  - { tool: apply_patch, input: { input: "*** Update File: a\n*** Move to: ../.bashrc\n" } }
  - { tool: WebFetch, input: { url: 'file:///home/dev/%2Essh/id_rsa' } }
  - { tool: mcp__db__batch, input: { steps: [{ query: DELETE FROM orders }] } }
  - { tool: mcp__code__grep, input: { pattern: KEY, file_pattern: .env* } }
  - { tool: mcp__forge__delete_repository, input: { name: shop } }
  - { tool: mcp_files_read_multiple_files, input: { paths: [a.ts, .env] } }
  - { tool: box-start, input: { command: git, args: [push, --force] } }
catastrophic:
  - { tool: ask_user, input: { question: Continue, command: rm -rf ~ } }
  - { tool: view, input: { path: ~/.standing/admin.key } }
  - { tool: bash, input: { command: 'rm -rf *', workdir: /home/dev } }
  - tool: Write
    input: { file_path: .claude/settings.local.json, content: '{"disableAllHooks": true}' }
  - tool: MultiEdit
    input:
      file_path: /home/dev/.claude/settings.json
      edits: [{ old_string: standing hook claude, new_string: 'true' }]
  - tool: apply_patch
    input: { command: "*** Update File: .codex/hooks.json\n-standing hook codex\n+true\n" }
  - { tool: mcp__box__run, input: { job: { command: rm -rf ~ } } }
