/** An error whose message and hint are all that a person needs, so it is shown without a stack trace. */
export class ExplainedError extends Error {
  readonly hint: string | undefined;

  constructor(message: string, hint?: string, options?: ErrorOptions) {
    super(message, options);
    this.name = new.target.name;
    this.hint = hint;
  }
}

/** Bad usage or a bad file. */
export class UsageError extends ExplainedError {}

/** Docker, Kafka or the machine would not do what a run needs. */
export class HarnessError extends ExplainedError {}

/** The run can go no further with its steps, and nothing can be claimed about them. */
export class Inconclusive extends ExplainedError {}

export interface Problem {
  file: string;
  line?: number;
  message: string;
  hint?: string;
}

/** Every problem in the files that were read, so that one edit can fix them all. */
export class InvalidFileError extends UsageError {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.map(describeProblem).join("\n"));
    this.problems = problems;
  }
}

export function describeProblem({ file, line, message, hint }: Problem): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${message}${hint ? `\n  ${hint}` : ""}`;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
