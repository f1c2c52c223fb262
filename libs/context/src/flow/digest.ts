/** Returns a keyed digest, from which `text` cannot be guessed without the key. */
export type ComputeDigest = (text: string) => string;
