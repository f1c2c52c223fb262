import { defineProgram, type Invocation, type Program } from '../../program.js';
import { define, queries, reads, revealsSecret, type Rule } from '../../rule.js';
import { DOWNLOAD, SECRET } from '../../text.js';

const usesKeys = define.unknown('keys.use', 'It makes or uses keys.');
const removesKeys = define.dangerous(
  'keys.remove',
  'Let the user remove keys and stored passwords.',
);

const markSecretOutput = (cmd: Invocation): boolean => Boolean((cmd.stdout = SECRET));

function inspectOpenssl(cmd: Invocation): Rule {
  const [verb = '', ...files] = cmd.operands;
  const isDecoding = /^(?:enc|base64|aes)/.test(verb) && cmd.hasOption('-d');
  if (isDecoding) cmd.stdout = DOWNLOAD;
  cmd.checkAccess('write', cmd.getValues('-out -keyout'), { added: cmd.stdout, isWhole: true });
  // Converting a key to its public key or to another file does not print it.
  const isKeyHidden = /^(?:rsa|ec|pkey|pkcs8|pkcs12)$/.test(verb) && cmd.hasOption('-pubout -out');
  if (!isKeyHidden) cmd.checkAccess('read', cmd.getValues('-in'));
  if (/^(?:dgst|sha\d+|md5)$/.test(verb)) cmd.checkAccess('read', files);
  return /^(?:version|rand|x509|verify|dgst|sha\d+|md5|base64)$/.test(verb) ? queries : usesKeys;
}

export const keys: Program[] = [
  defineProgram('security', { fallback: usesKeys }, [
    {
      rule: revealsSecret,
      words: 'find-generic-password|find-internet-password',
      flags: '-w -g',
      when: markSecretOutput,
    },
    { rule: revealsSecret, words: 'dump-keychain|export' },
    { rule: removesKeys, when: ({ operands }) => /^delete-/.test(operands[0] ?? '') },
    { rule: queries, words: 'find-identity|find-certificate|list-keychains', unless: '-s' },
  ]),
  defineProgram('secret-tool keyring', { fallback: usesKeys }, [
    { rule: revealsSecret, words: 'lookup|search|get', when: markSecretOutput },
    { rule: removesKeys, words: 'clear|del' },
  ]),
  {
    names: 'gpg gpg2',
    valueFlags: '-o --output -r --recipient -u --local-user --homedir',
    outputs: '-o --output',
    cases: [
      {
        rule: revealsSecret,
        flags: '--export-secret-keys --export-secret-key --export-secret-subkeys',
        when: markSecretOutput,
      },
      {
        rule: removesKeys,
        flags:
          '--delete-secret-keys --delete-secret-key --delete-secret-and-public-keys --delete-secret-and-public-key',
      },
      { rule: queries, flags: '-k -K --list-keys --list-secret-keys --fingerprint --verify' },
    ],
    fallback: usesKeys,
  },
  {
    names: 'ssh-keygen',
    valueFlags: '-f -t -b -C -N -P -F -R -E -a -m -s -I -n -V -Y',
    inspect(cmd) {
      if (cmd.hasOption('-l -F -y') && !cmd.hasOption('-p -R')) return queries;
      if (!cmd.hasOption('-R -Y'))
        cmd.checkAccess('write', cmd.getValue('-f') ?? '~/.ssh/id_ed25519');
      return usesKeys;
    },
  },
  defineProgram('ssh-add', { fallback: usesKeys }, [
    { rule: removesKeys, flags: '-D' },
    { rule: reads, flags: '-l -L' },
  ]),
  {
    names: 'openssl',
    hasWordOptions: true,
    valueFlags: '-in -out -keyout -key -subj -days -connect -hmac',
    inspect: inspectOpenssl,
  },
];
