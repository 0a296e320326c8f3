// What models and people said of a finding, whether or not it counted.
import type { Dossier } from "../../../domain/records/dossier.js";
import { plural } from "../../../domain/text.js";
import type { FindingSummary } from "../../../domain/verdict.js";
import { type Content, html, type Markup } from "../markup.js";
import { fold } from "../page.js";
import { mono, muted, prose, words } from "../parts.js";

interface Voice {
  who: string;
  stance: string;
  said: string;
  lapsed?: boolean;
  more?: Content;
}

function voices(all: readonly Voice[]): Content {
  const voice = ({ who, stance, said, lapsed, more }: Voice): Markup =>
    html`<li>${who} <strong>${stance}</strong>${prose(said)}${more}${lapsed && muted("This no longer counts: the code that it cites has changed.")}</li>`;
  return all.length > 0 && html`<ul class="voices">${all.map(voice)}</ul>`;
}

/** A run of format 1 has no dossiers, and nothing in it checked a quote. */
export function rebuttals(finding: FindingSummary, dossier: Dossier | undefined): Content {
  const answers = dossier?.responses.map(({ role, model, position, evidence, quote, citation, lapsed }) => {
    const unbacked = position === "refute" && "It quotes no code that checks out.";
    const cited = citation && html`Found at ${mono(`${citation.file}:${citation.line}`)}: ${mono(quote.trim())}`;
    const who = `The ${words(role)} seat, ${model},`;
    return { who, stance: `${position}s`, said: evidence, lapsed, more: muted(cited || unbacked) };
  });
  const summaries = finding.rebuttals.map(({ role, position, evidence }) => ({
    who: `The ${words(role)} seat`,
    stance: `${position}s`,
    said: evidence,
  }));
  return voices(answers ?? summaries);
}

export function concurrences({ concurrences }: Dossier): Content {
  return voices(
    concurrences.map(({ model, asked_by, agrees_false_positive, reasoning, evidence, lapsed }) => ({
      who: `${model}, asked by ${asked_by === "person" ? "a person" : "the program"},`,
      stance: agrees_false_positive ? "agrees that it is false" : "does not agree that it is false",
      said: reasoning,
      lapsed,
      more: evidence && fold("What it was shown", prose(evidence)),
    })),
  );
}

export function fixChecks({ fix_checks }: Dossier): Content {
  return voices(
    fix_checks.map(({ model, tree, fixed, evidence, lapsed }) => ({
      who: `${model}, on tree ${tree.slice(0, 12)},`,
      stance: fixed ? "finds it fixed" : "finds it not fixed",
      said: evidence,
      lapsed,
    })),
  );
}

export function decisions({ decisions }: Dossier): Content {
  const made = decisions.map(({ by, by_agent, classification, evidence, lapsed }) => ({
    who: `${by ?? "An unnamed person"}${by_agent ? ", through an agent," : ""}`,
    stance: `marked it ${words(classification)}`,
    said: evidence,
    lapsed,
  }));
  return made.length > 0 && fold(`${plural(made.length, "decision")} on record`, voices(made));
}
