import type { Invocation, Program } from '../../program.js';
import { revealsSecret, type Rule, unresolved } from '../../rule.js';
import { extractCaptures, getBaseName, SECRET } from '../../text.js';
import { checkSocketPaths, deletesRemote, inspectRequest } from './request.js';

const getDownloadName = (url: string): string =>
  getBaseName(url.split(/[?#]/, 1)[0]!) || 'index.html';

const joinDirectory = (directory: string | undefined, names: string[]): string[] =>
  directory === undefined ? names : names.map((name) => `${directory}/${name}`);

const curlData = '-d --data --data-binary --data-ascii --json';
const curlText = `${curlData} --data-raw --data-urlencode -F --form --form-string --url-query`;
const curlHeaders =
  '-H --header --proxy-header -u --user -b --cookie -A --user-agent -e --referer --oauth2-bearer';
const curlOutputs =
  '-D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --etag-save --libcurl --alt-svc --hsts';
/** With these options the URL does not determine the request's destination or effect. */
const curlOverrides = `-K --config -x --proxy --resolve --connect-to --unix-socket -Q --quote
  --request-target --variable --expand-url --expand-data --abstract-unix-socket --preproxy --proxy1.0
  --socks4 --socks4a --socks5 --socks5-hostname --doh-url --dns-servers`;
/** Options that change neither the destination nor the content of a request. */
const curlBooleanFlags = `-0 -1 -4 -6 -# -f -g -G -i -I -j -J -k -l -L -n -N -O -q -R -s -S -v -V -Z
  --anyauth --basic --compressed --create-dirs --digest --disable --fail --fail-early --fail-with-body --get
  --globoff --head --http1.0 --http1.1 --http2 --http2-prior-knowledge --http3 --include --insecure --ipv4
  --ipv6 --list-only --location --negotiate --netrc --ntlm --parallel --path-as-is --progress-bar --raw
  --remote-header-name --remote-name --remote-name-all --remote-time --remove-on-error --retry-all-errors
  --retry-connrefused --show-error --show-headers --silent --ssl --ssl-reqd --tcp-nodelay --tlsv1 --tlsv1.2
  --tlsv1.3 --trace-time --verbose --xattr`;

function inspectCurl(cmd: Invocation): Rule {
  const urls = [...cmd.operands, ...cmd.getValues('--url')];
  const texts = cmd.getValues(curlText);
  const isQuery = cmd.hasOption('-G --get');
  const outputs = cmd.getValues('-o --output');
  if (cmd.hasOption('-O --remote-name --remote-name-all'))
    for (const url of urls) outputs.push(getDownloadName(url));
  if (isQuery && urls.length > 0) urls[0] += `?${texts.join('&')}`;
  if (cmd.hasOption(curlOverrides) || (isQuery && texts.some((text) => !/^[ -~]*$/.test(text))))
    cmd.addFinding(unresolved);
  const printsHeaders = cmd.hasOption('-v --verbose --trace --trace-ascii');
  if (printsHeaders && cmd.getValues(curlHeaders).some((header) => header.includes(SECRET)))
    cmd.addFinding(revealsSecret);
  checkSocketPaths(cmd, cmd.getValues('--unix-socket'));
  if (cmd.hasValue('-Q --quote', /^[-+*]?(?:dele|rmd|rm|rmdir) /i)) cmd.addFinding(deletesRemote);
  cmd.checkAccess('read', extractCaptures(cmd.getValues('-w --write-out --url'), /^@(.+)/));
  return inspectRequest(cmd, {
    urls,
    method: cmd.getValue('-X --request'),
    bodies: isQuery ? [] : texts,
    files: [
      ...extractCaptures(cmd.getValues(`${curlData} -H --header --proxy-header`), /^@(.+)/),
      ...extractCaptures(cmd.getValues('--data-urlencode --url-query --variable'), /^[^=@]*@(.+)/),
      ...extractCaptures(cmd.getValues('-F --form'), /^[^=]*=[@<]"?([^;"]+)/),
      ...cmd.getValues('-T --upload-file'),
    ].map((file) => (file === '/dev/stdin' ? '-' : file)),
    headers: cmd.getValues(curlHeaders),
    outputPaths: joinDirectory(cmd.getValue('--output-dir'), outputs),
  });
}

function inspectWget(cmd: Invocation): Rule {
  const fileNames = cmd.getValues('-O --output-document');
  const directory = cmd.getValue('-P --directory-prefix');
  const defaultPaths = joinDirectory(directory, cmd.operands.map(getDownloadName));
  if (cmd.hasOption('-e --execute -i --input-file --config --use-askpass'))
    cmd.addFinding(unresolved);
  return inspectRequest(cmd, {
    urls: cmd.operands,
    method: cmd.getValue('--method'),
    bodies: cmd.getValues('--post-data --body-data'),
    files: cmd.getValues('--post-file --body-file'),
    headers: cmd.getValues('--header --password --http-password -U --user-agent --referer'),
    outputPaths: fileNames.length > 0 || cmd.hasOption('--spider') ? fileNames : defaultPaths,
  });
}

function inspectHttpie(cmd: Invocation): Rule {
  const hasMethod = /^(?:get|head|options|post|put|patch|delete)$/i.test(cmd.operands[0] ?? '');
  const [url = '', ...items] = cmd.operands.slice(hasMethod ? 1 : 0);
  const isHeader = (item: string): boolean => /^[\w-]+:(?!=)/.test(item);
  const isQuery = (item: string): boolean => /^[\w-]+==/.test(item);
  const query = items.filter(isQuery).join('&');
  const fields = items.filter((item) => !isHeader(item) && !isQuery(item));
  const isDownload = cmd.hasOption('-d --download') && !cmd.hasOption('-o --output');
  const piped = cmd.stdin !== undefined && !cmd.hasOption('-I --ignore-stdin') ? ['-'] : [];
  return inspectRequest(cmd, {
    urls: [`${url.replace(/^:/, 'localhost:')}?${query}`],
    method: hasMethod ? cmd.operands[0] : undefined,
    bodies: [...fields, ...cmd.getValues('--raw')],
    files: [...extractCaptures(items, /^[\w[\].-]*(?::?=)?@([^;]+)/), ...piped],
    headers: [...items.filter(isHeader), ...cmd.getValues('-a --auth')],
    outputPaths: isDownload ? [getDownloadName(url)] : cmd.getValues('-o --output'),
  });
}

export const httpClients: Program[] = [
  {
    names: 'curl',
    valueFlags: `${curlText} ${curlHeaders} ${curlOutputs} ${curlOverrides} -X --request -o --output
      --output-dir -T --upload-file --url -w --write-out -m --max-time --connect-timeout --retry
      --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate -r --range -C
      --continue-at -E --cert --key --cacert --capath --proto --proto-redir --noproxy --interface
      --netrc-file --aws-sigv4 -U --proxy-user -z --time-cond -y -Y --mail-from --mail-rcpt
      --cert-type --key-type --pass --ciphers --tls-max --pinnedpubkey --keepalive-time --speed-limit
      --speed-time --parallel-max --rate --etag-compare`,
    booleanFlags: curlBooleanFlags,
    outputs: curlOutputs,
    inputs: '-K --config --etag-compare',
    inspect: inspectCurl,
  },
  {
    names: 'wget wget2',
    valueFlags: `-O --output-document -P --directory-prefix -o --output-file -a --append-output -e
      --execute -i --input-file --config --method --post-data --body-data --post-file --body-file
      --header --user --password --http-user --http-password -U --user-agent -t --tries -T --timeout
      -w --wait -l --level -A --accept -R --reject -D --domains --save-cookies --load-cookies
      -B --base -Q --quota -I --include-directories -X --exclude-directories --referer --limit-rate
      --warc-file`,
    abbreviates: true,
    outputs: '-o --output-file -a --append-output --save-cookies --warc-file',
    inputs: '-i --input-file --config',
    inspect: inspectWget,
  },
  {
    names: 'http https httpie xh xhs curlie',
    valueFlags:
      '-a --auth -A --auth-type -o --output -p --print --raw --session --timeout --verify --pretty',
    inspect: inspectHttpie,
  },
];
