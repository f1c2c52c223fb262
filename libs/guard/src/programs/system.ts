import { defineProgram, type Invocation, type Program } from '../program.js';
import { define, queries, raisesPrivilege, type Rule } from '../rule.js';
import { desktop } from './system/desktop.js';
import { adjustsSystem, reconfigures, systemInformation } from './system/information.js';
import { keys } from './system/keys.js';
import { processes } from './system/processes.js';

const changesSchedule = define.dangerous(
  'system.schedule',
  'Show the user the change to the scheduled jobs, and let them make it.',
);
const changesAccounts = define.dangerous(
  'system.accounts',
  'Let the user change accounts and passwords.',
);
const changesFirewall = define.dangerous('system.firewall', 'Let the user change the firewall.');

function inspectAt(cmd: Invocation): Rule {
  if (cmd.hasOption('-l -c')) return queries;
  if (cmd.stdin !== undefined) cmd.analyzeScript(cmd.stdin);
  return changesSchedule;
}

export const system: Program[] = [
  ...desktop,
  ...systemInformation,
  ...keys,
  ...processes,
  defineProgram('crontab', { valueFlags: '-u', fallback: changesSchedule }, [
    { rule: changesSchedule, flags: '-r -e' },
    { rule: queries, flags: '-l -T -V' },
  ]),
  { names: 'at batch', inspect: inspectAt },
  {
    names: `useradd adduser userdel deluser usermod groupadd addgroup groupdel delgroup groupmod gpasswd
      chpasswd chsh vipw sysadminctl dseditgroup`,
    fallback: changesAccounts,
  },
  defineProgram('passwd chage', { fallback: changesAccounts }, [
    { rule: queries, flags: '-S --status --list' },
  ]),
  defineProgram('dscl', { hasWordOptions: true }, [
    { rule: changesAccounts, flags: '-delete -create -append -passwd -change' },
  ]),
  { names: 'visudo', cases: [{ rule: queries, flags: '-c --check' }], fallback: raisesPrivilege },
  { names: 'setcap', fallback: raisesPrivilege },
  {
    names: 'iptables ip6tables iptables-restore ebtables',
    valueFlags: '-t -j -p -s -d -m -i -o',
    cases: [
      { rule: changesFirewall, flags: '-F --flush -X -Z' },
      { rule: queries, flags: '-L --list -S --list-rules -C --check' },
    ],
    fallback: changesFirewall,
  },
  defineProgram('ufw nft', { fallback: queries }, [
    { rule: queries, words: 'status|show|list|version' },
    { rule: queries, words: 'app list|info' },
    { rule: changesFirewall, unless: '--dry-run' },
  ]),
  defineProgram('firewall-cmd', { fallback: changesFirewall }, [
    {
      rule: queries,
      when: ({ options }) =>
        options.every(({ name }) => /^--(?:list|get|query|state|zone|permanent)/.test(name)),
    },
  ]),
  defineProgram('pfctl', { valueFlags: '-s -f', fallback: adjustsSystem }, [
    { rule: changesFirewall, flags: '-d -e -F -f' },
  ]),
  defineProgram('modprobe', { fallback: reconfigures }, [
    { rule: queries, flags: '-n --dry-run -c --show-depends' },
  ]),
  {
    names:
      'insmod rmmod kextload kextunload kexec setenforce grub-install ifdown aa-disable aa-teardown',
    fallback: reconfigures,
  },
  defineProgram('csrutil spctl nvram efibootmgr auditctl', { fallback: adjustsSystem }, [
    { rule: reconfigures, words: 'disable|clear' },
    { rule: reconfigures, flags: '--master-disable --global-disable -c -d -B -D -e' },
    { rule: queries, words: 'status' },
  ]),
];
