import { escapeInvisible } from '#common/text';

/** Trusted HTML. Only `renderHtml` creates it, and it escapes all other values. */
class Markup {
  constructor(readonly text: string) {}
}
export type { Markup };

type Interpolation = Markup | string | number | false | undefined | Interpolation[];

function serializeValue(value: Interpolation): string {
  if (value instanceof Markup) return value.text;
  if (Array.isArray(value)) return value.map(serializeValue).join('');
  if (value === false || value === undefined) return '';
  return escapeInvisible(String(value)).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

export const renderHtml = (literals: TemplateStringsArray, ...values: Interpolation[]): Markup =>
  new Markup(literals.map((literal, index) => literal + serializeValue(values[index])).join(''));
