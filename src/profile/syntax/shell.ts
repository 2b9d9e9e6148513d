import {
  type AndOr,
  type Assignment,
  type Command,
  type CompoundList,
  forEachChild,
  parse,
  type Redirected,
  type SyntaxNode,
} from "unbash";
import { refuse } from "../value.ts";
import { lineFinder, type Source } from "./lines.ts";
import { fieldsOf, SOURCED, textOf, UNRESOLVED, type Variables } from "./shell-words.ts";

export interface Argument {
  text: string;
  line: number;
}

/** A command that the script would run, with its words expanded as far as the script itself tells. */
export interface Invocation {
  words: Argument[];
  /** In a branch that may not be taken. */
  conditional: boolean;
  /** The line of the top-level statement that leads to it. */
  statementLine: number;
}

/** Beyond one for each character, which a script without loops never uses up. */
const SPARE_STEPS = 500_000;
const MAX_DEPTH = 20;
const DECLARATIONS = ["export", "readonly", "declare", "typeset", "local"];
const RUNS_TEXT = /(^|\/)((ba|z|da|k)?sh|ssh|su|eval)$/;

/** Follows a script's variables, loops and functions to list its commands. Nothing is executed. */
export function traceScript(source: Source, variables: Variables): Invocation[] {
  const tracer = new Tracer(source, variables);
  tracer.runScript(source);
  return tracer.invocations;
}

class Tracer {
  readonly invocations: Invocation[] = [];
  readonly #file: string;
  readonly #functions = new Map<string, { body: SyntaxNode; lineAt: (offset: number) => number }>();
  #variables: Variables;
  #lineAt = (_offset: number) => 0;
  /** For each function being run, what its `local` names held before. */
  #frames: Map<string, string[] | undefined>[] = [];
  #conditional = false;
  #maySkipRest = false;
  #leaving: "failure" | "exit" | "return" | undefined;
  #statementLine = 0;
  #stepsLeft: number;
  #depth = 0;

  constructor({ file, text }: Source, variables: Variables) {
    this.#file = file;
    this.#stepsLeft = text.length + SPARE_STEPS;
    this.#variables = variables;
  }

  runScript(source: Source): void {
    const outer = this.#lineAt;
    this.#lineAt = lineFinder(source);
    const { commands, errors } = parse(source.text);
    if (errors?.[0]) {
      const at = { file: this.#file, line: this.#lineAt(errors[0].pos) };
      refuse(at, "not valid shell", "Look for an open quote or block here, and remove any line that is not a command.");
    }
    for (const statement of commands) {
      if (this.#depth === 0) this.#statementLine = this.#lineAt(statement.pos);
      this.#run(statement);
    }
    this.#lineAt = outer;
  }

  #run(node: SyntaxNode | undefined): void {
    if (!node || this.#leaving) return;
    if (--this.#stepsLeft < 0 || this.#depth > MAX_DEPTH) {
      const hint = "Pass the output of kafka-topics --describe instead.";
      refuse({ file: this.#file, line: this.#statementLine }, "this loops or recurses too far to be followed", hint);
    }
    if (node.type === "Command") this.#command(node);
    else if (node.type === "Function") this.#functions.set(node.name.value, { body: node.body, lineAt: this.#lineAt });
    else if (node.type === "AndOr") this.#chain(node);
    else if (node.type === "Redirected") this.#redirected(node);
    else if (node.type === "Case") this.#branches([...node.items.map(({ body }) => body), undefined]);
    else if (node.type === "If") {
      this.#run(node.clause);
      this.#branches([node.then, ...node.elif.map(({ then }) => then), node.else]);
    } else if (node.type === "While") {
      this.#run(node.clause);
      this.#scoped(() => this.#branches([node.body, undefined]));
    } else if (node.type === "For") {
      const values = node.wordlist?.flatMap((word) => fieldsOf(word, this.#variables)) ?? this.#variables.get("@");
      for (const value of values ?? [UNRESOLVED]) {
        this.#variables.set(node.name.value, [value]);
        this.#scoped(() => this.#run(node.body));
      }
    } else if (node.type === "Subshell" || node.type === "CommandExpansion") {
      const outer = new Map(this.#variables);
      forEachChild(node, (child) => this.#run(child));
      [this.#variables, this.#leaving] = [outer, undefined];
    } else if (node.type === "ArithmeticCommand" || node.type === "ArithmeticFor") {
      const counters = node.type === "ArithmeticCommand" ? node.body.match(/\w+(?=\s*([-+*/]?=(?!=)|\+\+|--))/g) : [];
      for (const name of counters ?? []) this.#variables.set(name, [UNRESOLVED]);
      if (node.type === "ArithmeticFor") this.#branches([node.body, undefined]);
    } else forEachChild(node, (child) => this.#run(child));
  }

  /** Any one of the branches may run, so a variable that they leave different is unresolved afterwards. */
  #branches(branches: (SyntaxNode | undefined)[]): void {
    const [before, wasConditional] = [this.#variables, this.#conditional];
    const outcomes = branches.flatMap((branch) => {
      [this.#variables, this.#conditional] = [new Map(before), true];
      this.#run(branch);
      const left = this.#leaving;
      this.#leaving = undefined;
      // A script that fails is noticed, but one that quietly stops early leaves the rest undone.
      this.#maySkipRest ||= left === "exit" || left === "return";
      return left === "failure" || left === "exit" ? [] : [this.#variables];
    });
    [this.#variables, this.#conditional] = [new Map(before), wasConditional];
    for (const name of new Set(outcomes.flatMap((outcome) => [...outcome.keys()]))) {
      const [first, ...others] = outcomes.map((outcome) => outcome.get(name));
      this.#variables.set(name, first && others.every((other) => `${other}` === `${first}`) ? first : [UNRESOLVED]);
    }
  }

  /** Commands are taken to succeed, so only `||` and a test make what follows conditional. */
  #chain({ commands, operators }: AndOr): void {
    const isTest = (node: SyntaxNode) =>
      node.type === "Command" ? /^(\[|test|grep)$/.test(node.name?.value ?? "") : node.type !== "BraceGroup";
    for (const [index, command] of commands.entries()) {
      const isCertain = !operators.slice(0, index).includes("||") && !commands.slice(0, index).some(isTest);
      if (isCertain) this.#run(command);
      else this.#branches([command, undefined]);
    }
  }

  /** `while read ...; done <<EOF` is a loop over the lines that follow it. */
  #redirected({ command, redirects }: Redirected): void {
    const table = redirects.find((redirect) => redirect.type === "HereDoc")?.body.text;
    const read = command.type === "While" ? readCommandOf(command.clause) : undefined;
    if (command.type !== "While" || !read || table === undefined) {
      this.#run(command);
      return;
    }
    for (const row of table.split("\n").filter((line) => !/^\s*(#|$)/.test(line))) {
      this.#read(read, row.replaceAll("$", UNRESOLVED));
      this.#scoped(() => this.#run(command.body));
    }
  }

  #read({ prefix, args }: Command, input: string): void {
    const ifs = prefix.find((item): item is Assignment => item.type === "Assignment" && item.name === "IFS")?.value;
    const separator = ifs?.type === "Word" ? textOf(ifs, this.#variables) : (this.#variables.get("IFS")?.[0] ?? " ");
    const fields = separator === "" ? [input] : separator.trim() ? input.split(separator) : input.trim().split(/\s+/);
    const words = args.map(({ text }) => text);
    const names = words.filter((word) => /^\w+$/.test(word));
    const isArray = words.some((word) => /^-\w*a$/.test(word));
    for (const [index, name] of names.entries()) {
      const own = index === names.length - 1 ? fields.slice(index).join(separator) : (fields[index] ?? "");
      this.#variables.set(name, input.includes(UNRESOLVED) ? [UNRESOLVED] : isArray ? fields : [own]);
    }
  }

  #assign({ name, value, append, index }: Assignment): void {
    const before = append ? (this.#variables.get(name) ?? []) : [];
    const values =
      value.type === "Word"
        ? [(before[0] ?? "") + textOf(value, this.#variables)]
        : [...before, ...value.elements.flatMap((word) => fieldsOf(word, this.#variables))];
    this.#variables.set(name, index ? [UNRESOLVED] : values);
  }

  #command(command: Command): void {
    forEachChild(command, (child) => this.#run(child));
    const words = [...(command.name ? [command.name] : []), ...command.args].flatMap((word) => {
      const fields = word.type === "Word" ? fieldsOf(word, this.#variables) : [word.text];
      return fields.map((text) => ({ text, line: this.#lineAt(word.pos) }));
    });
    const [name, ...args] = words.map(({ text }) => text);
    const assignments = [...command.prefix, ...command.suffix].filter((item) => item.type === "Assignment");
    if (name === undefined || DECLARATIONS.includes(name)) {
      for (const local of name === "local" ? args.map((arg) => arg.split("=")[0] ?? "") : []) {
        this.#frames.at(-1)?.set(local, this.#variables.get(local));
      }
      for (const assignment of assignments) this.#assign(assignment);
    } else if (this.#functions.has(name)) this.#call(name, args, assignments);
    else if (/^(exit|return)$/.test(name) && /^[1-9]/.test(args[0] ?? "") && this.#conditional)
      this.#leaving = "failure";
    else if (name === "exit" || name === "return") this.#leaving = name;
    else if (name === "continue" || name === "break") this.#maySkipRest = true;
    else if (name === "source" || name === ".") this.#variables.set(SOURCED, []);
    else if (name === "shift") this.#variables.set("@", this.#variables.get("@")?.slice(Number(args[0] ?? 1)) ?? []);
    else if (name === "unset") for (const arg of args) this.#variables.delete(arg);
    else if (name === "read" || name === "mapfile" || name === "readarray") {
      const input = command.redirects.find((redirect) => redirect.type === "HereString")?.target;
      this.#read(command, input && name === "read" ? textOf(input, this.#variables) : UNRESOLVED);
    } else this.#invoke(words, command);
  }

  #call(name: string, args: string[], assignments: Assignment[]): void {
    const { body, lineAt } = this.#functions.get(name) ?? {};
    const frame = new Map(["@", ...assignments.map(({ name }) => name)].map((key) => [key, this.#variables.get(key)]));
    const outer = this.#lineAt;
    for (const assignment of assignments) this.#assign(assignment);
    this.#variables.set("@", args);
    this.#frames.push(frame);
    this.#lineAt = lineAt ?? outer;
    this.#scoped(() => this.#deeper(() => this.#run(body)));
    this.#lineAt = outer;
    this.#frames.pop();
    for (const [key, value] of frame) {
      if (value) this.#variables.set(key, value);
      else this.#variables.delete(key);
    }
    if (this.#leaving === "return") this.#leaving = undefined;
  }

  /** `bash -c '...'`, `ssh host '...'` and `bash <<EOF` carry scripts of their own. */
  #invoke(words: Argument[], { redirects }: Command): void {
    const shell = words.findIndex(({ text }) => RUNS_TEXT.test(text));
    const documents = redirects.flatMap((redirect) =>
      redirect.type === "HereDoc" ? [{ text: redirect.body.text, line: this.#lineAt(redirect.body.pos) }] : [],
    );
    const scripts =
      shell === -1 ? [] : [...words.slice(shell + 1), ...documents].filter(({ text }) => /\s--/.test(text));
    if (scripts.length === 0) {
      this.invocations.push({
        words,
        conditional: this.#conditional || this.#maySkipRest,
        statementLine: this.#statementLine,
      });
    }
    for (const { text, line } of scripts) {
      const source = { file: this.#file, text: text.replaceAll(UNRESOLVED, "$(:)"), lineOf: (i: number) => line + i };
      this.#deeper(() => this.runScript(source));
      this.#leaving = undefined;
    }
  }

  /** A function's or a loop's body: what it skips ends with it. */
  #scoped(action: () => void): void {
    const outer = this.#maySkipRest;
    action();
    this.#maySkipRest = outer;
  }

  #deeper(action: () => void): void {
    this.#depth++;
    action();
    this.#depth--;
  }
}

function readCommandOf({ commands }: CompoundList): Command | undefined {
  const first = commands[0]?.command;
  const command = first?.type === "AndOr" ? first.commands[0] : first;
  return command?.type === "Command" && command.name?.value === "read" ? command : undefined;
}
