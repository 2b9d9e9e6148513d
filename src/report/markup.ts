/** HTML or XML that is safe to put into a page as it is. Only `markup` and `trusted` make it. */
export class Markup {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#39;" };

/** What XML forbids even as an entity, and the marks that would reverse the text around them. */
const UNPRINTABLE = /[^\P{Cc}\n\t]|[\p{Cs}\ufffe\uffff\u202a-\u202e\u2066-\u2069]/gu;

export function legible(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(UNPRINTABLE, "\ufffd");
}

export function oneLine(text: string): string {
  return legible(text).replace(/\s+/g, " ").trim();
}

/** A template in which every value is escaped, unless it is itself Markup. Attribute values must be quoted. */
export function markup(parts: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(parts.map((part, index) => part.replace(/\n\s+/g, "\n") + render(values[index])).join(""));
}

/** For our own style sheet and script, and never for anything from a run. */
export function trusted(text: string): Markup {
  return new Markup(text);
}

function render(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "object") return content.map(render).join("");
  return legible(String(content)).replace(/[&<>"']/g, (character) => ENTITIES[character] ?? "");
}
