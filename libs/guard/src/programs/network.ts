import { describeConnection } from '../effects/hosts.js';
import { defineProgram, type Invocation, type Program } from '../program.js';
import { queries, raisesPrivilege, type Rule, uploads } from '../rule.js';
import { DOWNLOAD, extractCaptures, SECRET } from '../text.js';
import { httpClients } from './network/http.js';
import { connects, exposesHost, isTrusted, remoteShells } from './network/remote.js';
import {
  checkSocketPaths,
  inspectRequest,
  isPipedContent,
  sendsRequest,
  sendsSecret,
} from './network/request.js';

function inspectNetcat(cmd: Invocation): Rule {
  const [host = '', port = ''] = cmd.operands;
  const { stdin } = cmd;
  if (cmd.hasOption('-U --unixsock')) checkSocketPaths(cmd, cmd.operands);
  if (cmd.hasOption('-e -c --exec --sh-exec --lua-exec')) return exposesHost;
  if (cmd.hasOption('-z')) return queries;
  const requestLine = /^([A-Z]{3,7}) (\/\S*) HTTP/.exec(stdin ?? '');
  if (requestLine) {
    const urls = [`${host}:${port}${requestLine[2]}`];
    const request = { urls, method: requestLine[1], bodies: [], files: [], headers: [] };
    cmd.addFinding(inspectRequest(cmd, { ...request, outputPaths: [] }));
  }
  cmd.stdout = DOWNLOAD;
  const effects = describeConnection(stdin === undefined ? 'fetch' : 'send', host);
  if (isTrusted(cmd, host)) return cmd.addEffects(effects, connects);
  if (stdin?.includes(SECRET)) return cmd.addEffects(effects, sendsSecret);
  return cmd.addEffects(effects, isPipedContent(stdin) ? uploads : connects);
}

function inspectSocat(cmd: Invocation): Rule {
  cmd.stdout = DOWNLOAD;
  checkSocketPaths(
    cmd,
    extractCaptures(cmd.operands, /^(?:unix(?:-[a-z]+)?:|gopen:|(?=[./~]))([^,]+)/i),
  );
  if (cmd.operands.some((address) => /^(?:exec|system|shell):/i.test(address))) return exposesHost;
  const files = extractCaptures(cmd.operands, /^(?:file|g?open):([^,]+)/i);
  cmd.checkAccess('read', files);
  const hosts = extractCaptures(
    cmd.operands,
    /^(?:tcp|udp|openssl|ssl)[46]?(?:-connect)?:([^:]+)/i,
  );
  const hasContent = files.length > 0 || isPipedContent(cmd.stdin);
  const rule = hasContent && hosts.some((host) => !isTrusted(cmd, host)) ? uploads : connects;
  const action = hasContent || cmd.stdin !== undefined ? 'send' : 'fetch';
  return cmd.addEffects(
    hosts.flatMap((host) => describeConnection(action, host)),
    rule,
  );
}

export const network: Program[] = [
  ...httpClients,
  ...remoteShells,
  {
    names: 'nc ncat netcat telnet',
    valueFlags: '-e -c -i -p -q -s -w -x -X',
    inspect: inspectNetcat,
  },
  { names: 'socat', inspect: inspectSocat },
  {
    names: 'mail mailx sendmail mutt msmtp swaks',
    valueFlags: '-s -a -A -r -f --attach',
    cases: [
      { rule: uploads, flags: '-a -A --attach' },
      { rule: uploads, when: ({ stdin }) => isPipedContent(stdin) },
    ],
    fallback: sendsRequest,
  },
  {
    names: 'ping ping6 dig nslookup host whois traceroute tracepath mtr',
    cases: [
      { rule: sendsSecret, when: ({ args }) => args.some((arg) => arg.includes(SECRET)) },
      { rule: connects, flags: '-f' },
    ],
    fallback: queries,
  },
  { names: 'ngrok', cases: [{ rule: exposesHost, words: 'http|tcp|tls|start' }] },
  defineProgram('cloudflared', {}, [
    { rule: exposesHost, flags: '--url' },
    { rule: exposesHost, words: 'tunnel run|delete' },
  ]),
  defineProgram('tailscale', {}, [
    { rule: exposesHost, words: 'funnel' },
    { rule: queries, words: 'status|ip|ping|netcheck' },
  ]),
  { names: 'localtunnel lt bore frpc chisel tmate', fallback: exposesHost },
  { names: 'croc wormhole ffsend', cases: [{ rule: uploads, words: 'send|upload' }] },
  { names: 'pastebinit wgetpaste', fallback: uploads },
  { names: 'ssh-copy-id', cases: [{ rule: queries, flags: '-n' }], fallback: raisesPrivilege },
];
