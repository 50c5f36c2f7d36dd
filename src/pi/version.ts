// Which versions of Pi the goal loop can drive.

const OLDEST_LEGACY = "0.73.1";
/** From here on Pi has a notion of trust and settles its runs differently, but does not yet tell extensions enough. */
const FIRST_REFUSED = "0.79.0";
const OLDEST_CURRENT = "1.3.0";

const isBefore = (version: string, other: string): boolean => version.localeCompare(other, "en", { numeric: true }) < 0;

/** Why no goal can run on this version, if so. */
export function versionProblem(version: string): string | undefined {
  const isLegacy = !isBefore(version, OLDEST_LEGACY) && isBefore(version, FIRST_REFUSED);
  if (isLegacy || !isBefore(version, OLDEST_CURRENT)) return undefined;
  return `Goals cannot run on Pi ${version}. They need Pi ${OLDEST_CURRENT} or later, or 0.73.1 to 0.78. To update: npm install -g @earendil-works/pi-coding-agent`;
}
