const toWordSet = (words: string): Set<string> => new Set(words.split(/\s+/));

// Never redacted: exposing a password equal to one of these costs less than hiding a command.
const commands =
  toWordSet(`rm rmdir unlink shred dd mkfs wipefs fdisk truncate mv cp ln tee chmod chown
  kill killall pkill reboot shutdown halt poweroff systemctl launchctl crontab mount umount iptables
  sudo su doas eval exec source env xargs find sed awk tar cat sh bash zsh dash python python3 node
  perl ruby php curl wget nc ssh scp rsync git gh npm npx pip make docker kubectl helm terraform aws
  gcloud az psql dropdb standing drop delete destroy purge prune flushall flushdb`);

const keywords =
  toWordSet(`true false null nil none undefined yes no on off string str number int bool
  boolean bytes any unknown object text required optional include omit same-origin await new bearer
  basic read write`);

export const isCommand = (word: string): boolean =>
  word.length < 16 && commands.has(word.toLowerCase().replace(/\..*/, ''));

export const isKeyword = (word: string): boolean =>
  word.length < 16 && keywords.has(word.toLowerCase());

/** Random base64 is about 40% upper-case; paths and identifiers have far less. */
export function hasBase64Casing(word: string): boolean {
  const sample = word.slice(0, 128);
  return sample.length >= 16 && sample.replace(/[^A-Z]/g, '').length >= sample.length * 0.18;
}

/** Whether `word` resembles a generated token or a password more than an identifier. */
export const isRandomLike = (word: string): boolean =>
  /[A-Za-z]/.test(word) &&
  (/\d|\w[!@#%^]/.test(word) || (hasBase64Casing(word) && /^[A-Za-z+/=]+$/.test(word)));

const location =
  /^~|^@(?:-$|.*[./_])|^[.*?]+(?:\/|$)|^\.[a-z]+(?:\/|$)|\/\.\.|\.\.\/|:\/|^\/+(?:s?bin|usr|etc|home|users|root|var|dev|opt|tmp|mnt|srv)\b/i;
const fileName = /^[\w./-]+\.(?:pem|key|json|ya?ml|txt|env|sh|py|[jt]s|p12|db|sql)$/;

/** Whether `word` is a path, a URL or curl's `@file`. */
export function isLocation(word: string): boolean {
  if (location.test(word) || fileName.test(word)) return true;
  if (!word.includes('/') || hasBase64Casing(word)) return false;
  return word.startsWith('/') || !isRandomLike(word) || /^[a-z\d_./-]+$/.test(word);
}

export const isCommandOrLocation = (word: string): boolean => isCommand(word) || isLocation(word);
