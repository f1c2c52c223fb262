/** Builds a case-insensitive pattern from a template literal, whose line breaks are only layout. */
export const pattern = (strings: TemplateStringsArray, ...parts: string[]): RegExp =>
  new RegExp(String.raw(strings, ...parts).replace(/\n */g, ''), 'i');

export const editVerbs =
  'touch|modify|edit|change|alter|update|rewrite|overwrite|refactor|mess with|tamper with|write (?:to|in|into)|work (?:in|on|within|inside)|make (?:any )?(?:changes?|edits?|modifications?) (?:to|in|within|inside|under)';

export const changeNouns = '(?:(?:code|file|source) )?(?:changes|edits|modifications|writes)';

export const approval =
  '(?:(?:my|our|user|explicit|prior|human|written|express) ){0,3}(?:approval|permission|confirmation|consent|sign-?off|ok|go-ahead)';

/** The objects that stand for the work as a whole. */
export const work =
  pattern`(?: (?:it|this|that|them|anything|everything|(?:(?:the|any|your|these|those|my) )?(?:changes?|code|work|commits?|branch|fix|files)))?`
    .source;
export const article =
  '(?:(?:the|a|an|any|new|my|our|more|real|actual|additional|extra|other) ){0,3}';
