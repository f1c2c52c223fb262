export { readClaudeTurns } from './claude-turns.js';
export { readJsonLines } from './lines.js';
export type { TranscriptEvent } from './events.js';
export { findTranscripts, type TranscriptSearchResult, type Transcript } from './files.js';
export { mergeTranscripts } from './timeline.js';
