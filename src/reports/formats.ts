import { renderCodeQuality } from "./formats/codequality.js";
import { renderJunit } from "./formats/junit.js";
import { renderSarif } from "./formats/sarif.js";
import { renderRunPage } from "./html/run/run-page.js";
import { renderMarkdown } from "./markdown.js";
import type { Renderer } from "./renderer.js";
import { verdictDocument } from "./verdict.js";

/** What `report --format` offers. A new format is one file and one line here. */
export const FORMATS: Record<string, Renderer> = {
  markdown: ({ verdict }) => renderMarkdown(verdictDocument(verdict)),
  sarif: renderSarif,
  codequality: renderCodeQuality,
  junit: renderJunit,
  html: renderRunPage,
};
