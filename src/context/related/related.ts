import type { Span } from "../../domain/quotes.js";

/** Unchanged code that helps to judge a changed file. A list of these is ranked, with the most useful first. */
export interface Related {
  kind: "function" | "definition" | "caller" | "test";
  /** The changed file that it helps with, and the lines of its new version that it bears on. */
  serves: { path: string; lines: Span };
  /** The file that it comes from. */
  path: string;
  /** What it is to the change, on one line: `uses the name parsePolicy`. */
  title: string;
  /** Redacted lines, numbered as in a listing. */
  text: string;
}
