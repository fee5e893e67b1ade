// Draws the page of one command, in place of the plain text.

import { addressSpaceSection } from "./address-space.js";
import { fill } from "./dom.js";
import { startExplorer } from "./explorer.js";
import { findingsSection } from "./findings.js";
import { frame } from "./frame.js";
import {
  collectorSection,
  crashNotice,
  heapFigures,
  limitsSection,
  snapshotsSection,
  suppressedSection,
} from "./gate.js";
import { growthFigures, growthSections } from "./growth.js";
import { objectsSection } from "./histograms.js";
import { IS_LIVE, embedded } from "./links.js";
import { memorySection } from "./memory.js";
import { profileFigures, profileSections } from "./profile.js";
import { retainersSection } from "./retainers.js";
import { collectionsSection, runFigures } from "./run.js";

function gatePage(report, figures, ...own) {
  const sections = withLimits(report, [snapshotsSection(report), ...own, suppressedSection(report)]);
  return { notice: crashNotice(report), figures, sections: [...sections, collectorSection(report)] };
}

/** Limits come first when they are the reason for the verdict. */
function withLimits(report, sections) {
  const limits = limitsSection(report);
  return report.verdict === "incomplete" ? [limits, ...sections] : [...sections, limits];
}

const PAGES = {
  analyze(report) {
    const memory = memorySection(report);
    const space = addressSpaceSection(report);
    const findings = findingsSection(report, [space.locate, memory.locate]);
    const more = [memory.node, retainersSection(report), objectsSection(report), space.node];
    return gatePage(report, heapFigures(report), findings, ...more);
  },
  check: (report) => gatePage(report, heapFigures(report), findingsSection(report)),
  serve: (report) => PAGES.analyze(report),
  run: (report) => gatePage(report, runFigures(report), findingsSection(report), collectionsSection(report)),
  profile: (report) => ({ figures: profileFigures(report), sections: withLimits(report, profileSections(report)) }),
  diff: (report) => ({
    notice: `From ${report.old} to ${report.new}.`,
    figures: growthFigures(report),
    sections: withLimits(report, growthSections(report)),
  }),
};

fill(document.body, frame(embedded, PAGES[embedded.command](embedded)));
if (IS_LIVE) {
  startExplorer();
}
