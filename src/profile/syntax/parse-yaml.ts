// js-yaml's events are read ten times as fast as the `yaml` package's nodes, and only positions are needed here.
import {
  EVENT_ID,
  type Event,
  getScalarValue,
  parseEvents,
  SCALAR_STYLE,
  type ScalarEvent,
  YAMLException,
} from "js-yaml";
import { refuse } from "../value.ts";
import { lineFinder, type Source } from "./lines.ts";
import type { Tree } from "./yaml.ts";

const MAX_DEPTH = 100;
const DEFICIENT = /^deficient indentation/;
const NULL = /^(~|null|Null|NULL|)$/;

/** The parser's own reasons can quote the file, and so a secret. */
const FAULTS: [reason: RegExp, fault: string][] = [
  [/^tab char/, "a tab is used to indent"],
  [DEFICIENT, "the indentation is off, or a quote or bracket is left open"],
  [/^bad indentation/, "the indentation is off, a colon is missing, or a value needs quotes"],
  [/^(unexpected end|missed comma|expected ':'|can not read a block)/, "a quote, bracket, comma or colon is missing"],
  [/^end of the stream/, "the indentation is off, or a colon is missing"],
  [/non-printable|valid JSON character/, "it has a control character"],
  [/^nesting exceeded/, `it is nested more than ${MAX_DEPTH} deep`],
];

export function parseYaml(source: Source): Tree[] {
  // Maven fills in `@name@` before Spring sees the file; YAML itself reserves the sign.
  const text = source.text.replace(/(?<=: +)@([\w.-]+)@(?= *$)/gm, (_, name) => `$${name}$`);
  const roots = new TreeReader(...scan({ ...source, text })).documents();
  return roots.filter((root) => root.fields || root.items || root.text);
}

function scan(source: Source, mayIndent = true): [Source, Event[]] {
  try {
    return [source, parseEvents(source.text, { maxDepth: MAX_DEPTH })];
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    // Compose, Kubernetes and Spring take a closing bracket right below its key, although the standard does not.
    if (mayIndent && DEFICIENT.test(error.reason))
      return scan({ ...source, text: source.text.replace(/^(?= *[\]}])/gm, " ") }, false);
    const fault = FAULTS.find(([reason]) => reason.test(error.reason))?.[1];
    fail(source.file, lineFinder(source)(error.mark?.position ?? 0), fault ?? "unexpected text");
  }
}

function fail(file: string, line: number, fault: string): never {
  refuse({ file, line }, `not valid YAML: ${fault}`, "Check this line and the one above.");
}

class TreeReader {
  readonly #file: string;
  readonly #text: string;
  readonly #lineAt: (offset: number) => number;
  readonly #events: Event[];
  readonly #anchors = new Map<string, Tree>();
  #next = 0;
  /** Of the latest node that has a position. An empty one has none. */
  #offset = 0;

  constructor(source: Source, events: Event[]) {
    this.#file = source.file;
    this.#text = source.text;
    this.#lineAt = lineFinder(source);
    this.#events = events;
  }

  documents(): Tree[] {
    const roots: Tree[] = [];
    while (this.#events[this.#next++]) {
      this.#anchors.clear();
      roots.push(...this.#items());
    }
    return roots;
  }

  #node(): Tree {
    const event = this.#events[this.#next++];
    if (!event || event.type === EVENT_ID.DOCUMENT || event.type === EVENT_ID.POP) return { line: this.#line() };
    const anchor = this.#slice(event.anchorStart, event.anchorEnd);
    if (event.type === EVENT_ID.ALIAS) {
      const line = this.#line(event.anchorStart);
      return this.#anchors.get(anchor ?? "") ?? fail(this.#file, line, "an alias has no anchor before it");
    }

    const tag = this.#slice(event.tagStart, event.tagEnd);
    let tree: Tree;
    if (event.type === EVENT_ID.SCALAR) tree = this.#scalar(event, tag);
    else if (event.type === EVENT_ID.SEQUENCE) tree = { line: this.#line(event.start), tag, items: this.#items() };
    else tree = { line: this.#line(event.start), tag, fields: this.#fields() };
    if (anchor) this.#anchors.set(anchor, tree);
    return tree;
  }

  #scalar(event: ScalarEvent, tag: string | undefined): Tree {
    const block = event.style === SCALAR_STYLE.LITERAL_BLOCK;
    const hasHeader = block || event.style === SCALAR_STYLE.FOLDED_BLOCK;
    const line = this.#line(hasHeader ? event.valueStart - 1 : event.valueStart);
    const text = getScalarValue(this.#text, event);
    return event.style === SCALAR_STYLE.PLAIN && NULL.test(text) ? { line, tag } : { line, tag, text, block };
  }

  #items(): Tree[] {
    const items: Tree[] = [];
    while (this.#hasMember()) items.push(this.#node());
    return items;
  }

  #fields(): Map<string, Tree> {
    const fields = new Map<string, Tree>();
    let merged: Set<string> | undefined;
    while (this.#hasMember()) {
      const key = this.#node();
      const isAlias = this.#events[this.#next]?.type === EVENT_ID.ALIAS;
      const value = this.#node();
      if (key.text === "<<") {
        merged ??= new Set();
        for (const [name, field] of (value.items ?? [value]).flatMap((each) => [...(each.fields ?? [])])) {
          if (fields.has(name)) continue;
          fields.set(name, field);
          merged.add(name);
        }
        continue;
      }
      if (key.text !== undefined && fields.has(key.text) && !merged?.delete(key.text))
        fail(this.#file, key.line, "a key appears twice in one map");
      // People look for the key's line, but an aliased scalar is edited at its anchor.
      const isElsewhere = isAlias || value.block || value.line === key.line;
      fields.set(key.text ?? "{{", isElsewhere ? value : { ...value, line: key.line });
    }
    return fields;
  }

  /** Steps over the end of the collection, if that comes next. */
  #hasMember(): boolean {
    if ((this.#events[this.#next]?.type ?? EVENT_ID.POP) !== EVENT_ID.POP) return true;
    this.#next++;
    return false;
  }

  #line(offset = -1): number {
    if (offset >= 0) this.#offset = offset;
    return this.#lineAt(this.#offset);
  }

  #slice(start: number, end: number): string | undefined {
    return start < 0 ? undefined : this.#text.slice(start, end);
  }
}
