export { decodeBinaryRuns, encodingDepthMax } from './encodings.js';
export { redactJson } from './json.js';
export { redactMatches, redactPrompt, redactText } from './text.js';
export { type FoundSecret, listSecrets } from './list.js';
export { isGenerated, isHexadecimal } from './randomness.js';
export { placeholder, type Span } from './spans.js';
export { isRandomLike } from './words.js';
