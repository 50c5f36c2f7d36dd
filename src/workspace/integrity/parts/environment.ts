// A file of environment variables is the project's to change, except for those that steer a runner or its language.

const STEERING_VARIABLE =
  /^\s*(export\s+)?(NODE_OPTIONS|NODE_PATH|npm_config_\w+|MOCHA_OPTIONS|PYTEST_\w+|PYTHON(OPTIMIZE|PATH|HOME)|GOFLAGS|RUSTFLAGS|CARGO_TARGET_\w+_RUNNER|MAKEFLAGS|MAKEFILES|BASH_ENV|LD_PRELOAD|PATH)\s*=/i;

export function withOriginalVariables(before: string, now: string): string {
  const steers = (line: string): boolean => STEERING_VARIABLE.test(line);
  const [original, lines] = [before.split("\n").filter(steers), now.split("\n")];
  if (original.join("\n") === lines.filter(steers).join("\n")) return now;
  const restored = lines.flatMap((line) => (steers(line) ? original.splice(0, 1) : line));
  return [...original, ...restored].join("\n");
}
