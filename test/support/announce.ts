import { installedPis } from "../../src/testing/installed.ts";

export default function announce() {
  const versions = installedPis().map(({ version }) => version);
  const missing = versions.length < 2 ? " The current line of Pi, and pi-subagents, need Node 22.19 or later." : "";
  console.log(`Testing against Pi ${versions.join(" and ")} on Node ${process.versions.node}.${missing}`);
  if (process.env.REQUIRE_ALL && missing) throw new Error("REQUIRE_ALL is set, but a line of Pi is missing.");
}
