import type { Document } from "../document.ts";
import type { Facts } from "../facts.ts";

export interface ReadOptions {
  springProfiles?: readonly string[];
}

/** A kind of input. Several may recognise one file, as with a pasted session that holds commands and their output. */
export interface Format {
  name: string;
  recognises(document: Document): boolean;
  /** Gets all its documents at once, as one can complete or override another. */
  read(documents: Document[], facts: Facts, options: ReadOptions): void;
}
