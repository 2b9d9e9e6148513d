import { isUtf8 } from "node:buffer";

/** Reads UTF-8, UTF-16 with or without a byte order mark, and what older Windows editors save. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

function encodingOf(bytes: Uint8Array): string {
  const [first, second] = bytes;
  // A scenario starts with an ASCII character, so a zero byte gives UTF-16 away, and its order.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return isUtf8(bytes) ? "utf-8" : "windows-1252";
}

/** Drops a byte order mark, ends every line with LF, and mends the spaces of text copied from a web page. */
export function cleanText(text: string): string {
  return text
    .replace(/^\uFEFF+/, "")
    .replace(/\r*\n|\r/g, "\n")
    .replaceAll("\u00A0", " ");
}
