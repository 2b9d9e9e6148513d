import { createInterface } from "node:readline";
import { lastWords } from "../../cluster/java.ts";
import { HarnessError } from "../../model/errors.ts";
import { freeze } from "../apps/process.ts";
import { Gate } from "../gate.ts";
import { type ClientProcess, endProcess } from "../verifiable/client-process.ts";
import { ANSWER, type Answer, type Call, CUT_OFF, type Driver } from "./driver.ts";

const STDERR_CHARACTERS = 8000;
const NOT_BEGUN = "it had yet to start its process, and was kept from doing so";

interface Running {
  process: ClientProcess;
  lines: AsyncIterator<string>;
  stderr: string;
}

/** A client library in one of the programs in clients/, which answers each line of its input with one of output. */
export class ProgramDriver implements Driver {
  readonly outlivesFailedSend = true;
  readonly #label: string;
  readonly #launch: () => Promise<ClientProcess>;
  readonly #gate = new Gate();
  #running: Promise<Running> | undefined;
  #kills = 0;

  /** `label` begins a sentence. */
  constructor(label: string, launch: () => Promise<ClientProcess>) {
    this.#label = label;
    this.#launch = launch;
  }

  async perform(call: Call): Promise<Answer> {
    const kills = this.#kills;
    if (this.#gate.isShut) await this.#gate.opened;
    if (kills !== this.#kills) return CUT_OFF;
    if (call.call === "init") this.#running ??= this.#start();
    const started = this.#running;
    const running = await started;
    if (!running || started !== this.#running) return CUT_OFF;
    running.process.stdin?.write(`${JSON.stringify(call)}\n`);
    const { done, value: line } = await running.lines.next();
    if (started !== this.#running) return CUT_OFF;
    const answer = done ? undefined : answerIn(line);
    if (answer) return answer;
    const what = done
      ? `stopped early: it ${await running.process.exited}`
      : `printed a line that is no answer: ${JSON.stringify(line.slice(0, 200))}`;
    throw new HarnessError(`${this.#label} ${what}\n${lastWords(running.stderr)}`.trim());
  }

  async kill(): Promise<string> {
    const started = this.#running;
    this.#running = undefined;
    this.#kills++;
    this.#gate.open();
    return started ? endProcess((await started).process, "kill") : NOT_BEGUN;
  }

  async pause(): Promise<string> {
    this.#gate.shut();
    return this.#running ? freeze((await this.#running).process, this.#label) : NOT_BEGUN;
  }

  async resume(): Promise<void> {
    await (await this.#running)?.process.signal("SIGCONT");
    this.#gate.open();
  }

  close(): void {
    this.#running?.then(({ process }) => process.signal("SIGKILL")).catch(() => {});
    this.#running = undefined;
  }

  async #start(): Promise<Running> {
    const process = await this.#launch();
    const running = { process, lines: createInterface({ input: process.stdout })[Symbol.asyncIterator](), stderr: "" };
    process.stderr.setEncoding("utf8").on("data", (text: string) => {
      running.stderr = (running.stderr + text).slice(-STDERR_CHARACTERS);
    });
    // Some engines leave the body of the request to attach in the input.
    process.stdin?.write("\n");
    return running;
  }
}

function answerIn(line: string): Answer | undefined {
  try {
    return ANSWER.safeParse(JSON.parse(line)).data;
  } catch {
    return undefined;
  }
}
