const lowerCase = 'abcdefghijklmnopqrstuvwxyz';
const digits = '0123456789';
const alphanumeric = lowerCase + lowerCase.toUpperCase() + digits;
const words = 'amber falcon harbor meadow pepper quartz summer tiger velvet walnut'.split(' ');

/** Returns a generator of made-up secrets for each placeholder of `forms.txt`. */
export function createSecretGenerators({ nextInt, pick }) {
  const generateString = (alphabet, length) =>
    Array.from({ length }, () => pick(alphabet)).join('');
  const generateHex = (length) => generateString('0123456789abcdef', length);
  /** Like a password manager, it includes each character class. */
  const generatePassword = (symbols) => {
    for (;;) {
      const password = generateString(alphanumeric + symbols, 12 + nextInt(13));
      if ([/[a-z]/, /[A-Z]/, /\d/, /[^A-Za-z\d]/].every((pattern) => pattern.test(password))) {
        return password;
      }
    }
  };
  return {
    alnum: () => generateString(alphanumeric, pick([20, 24, 32, 40])),
    hex: () => generateHex(pick([32, 40, 64])),
    uuid: () => [8, 4, 4, 4, 12].map(generateHex).join('-'),
    base64: () => Buffer.from(generateHex(pick([48, 60, 64])), 'hex').toString('base64'),
    password: () => generatePassword(pick(['!@#$%^&*', '!@#$%^&*()-_=+[]{}|;:,.<>/?~'])),
    unquoted: () => generatePassword('!#@%+=_.:^-'),
    django: () => generateString(`${lowerCase}${digits}!@#$%^&*(-_=+)`, 50),
    human: () =>
      pick(words).replace(/^./, (letter) => letter.toUpperCase()) +
      generateString(digits, 2 + nextInt(3)) +
      pick(['', '!', '@', '#', '*']),
    phrase: () => Array.from({ length: 4 }, () => pick(words)).join(' '),
  };
}
