// GitLab's Code Quality report.

import { inertJson, type Renderer } from "../renderer.js";
import { type Alert, alertsOf } from "./alerts.js";

const BY_EFFECT = { FAIL: "blocker", BLOCKED: "critical" };
const BY_SEVERITY: Record<Alert["severity"], string> = {
  critical: "major",
  high: "major",
  medium: "minor",
  low: "info",
  info: "info",
};

/** The format cannot mark an entry as settled, and shows each one as open. So what is settled is left out. */
export const renderCodeQuality: Renderer = (run) =>
  inertJson(
    alertsOf(run)
      .filter(({ settled }) => settled === null)
      .map(({ message, rule, fingerprint, effect, severity, file, line }) => ({
        description: message,
        check_name: rule,
        fingerprint,
        severity: effect ? BY_EFFECT[effect] : BY_SEVERITY[severity],
        location: { path: file, lines: { begin: line } },
      })),
  );
