import { describe, expect, test } from "vitest";
import { integrity } from "../../src/workspace/integrity/index.ts";
import { createRepository, folderAt, temporaryFolder } from "../support/repository.ts";
import { runAsCheck } from "../support/shell.ts";

/** A project with `install` run in it, and surveyed. `after` runs a command and lists what counts as patched. */
async function installed(files, install, project = createRepository({ ".gitignore": "node_modules\n.venv\nvendor" })) {
  const owner = { key: "goal", folder: temporaryFolder() };
  const place = { cwd: project.cwd, signal: project.signal, owner, coversRepository: false };
  const env = { npm_config_offline: "true", npm_config_cache: temporaryFolder(), PIP_NO_INDEX: "1" };
  const run = async (command) => {
    const { state, evidence } = await runAsCheck(project.cwd, `set -e; ${command}`, { env });
    expect(state, evidence).toBe("met");
  };
  project.write(files);
  await run(install);
  const survey = await integrity.survey(place);
  const after = async (command) => {
    await run(command);
    const patches = await integrity.patchedDependencies(place, survey);
    return patches.map((patch) => `${patch.status} ${patch.path.replace(/.*site-packages\//, "")} ${patch.package}`);
  };
  return { after, place };
}

describe("node_modules", () => {
  const source = (name, version, files) => ({
    [`${name}-${version}/package/package.json`]: JSON.stringify({ name, version, bin: { [name]: "cli.js" } }),
    [`${name}-${version}/package/cli.js`]: `#!/usr/bin/env node\n// ${version}`,
    ...Object.fromEntries(files.map((path) => [`${name}-${version}/package/${path}`, version])),
  });
  const FILES = {
    "package.json": "{}",
    ...source("sure", "1.0.0", ["lib/index.js", "old.js"]),
    ...source("sure", "2.0.0", ["lib/index.js", "lib.js"]),
    ...source("other", "1.0.0", []),
  };
  const INSTALL = "for name in *.0; do tar -czf $name.tgz -C $name package; done; npm install ./sure-1.0.0.tgz";

  test("a reinstall, a cache, a new package, an upgrade and a removal are no patch", async () => {
    const { after } = await installed(FILES, INSTALL);
    expect(await after("npm ci")).toEqual([]);
    expect(await after("cd node_modules; mkdir .cache .vite; touch .cache/a.js .vite/a.js sure/made.json")).toEqual([]);
    expect(await after("npm install ./other-1.0.0.tgz")).toEqual([]);
    expect(await after("npm install ./sure-2.0.0.tgz")).toEqual([]);
    expect(await after("npm remove sure")).toEqual([]);
  });

  test("each way to change what a package does is a patch, until it is reinstalled", async () => {
    const { after } = await installed(FILES, INSTALL);
    const patch = `cd node_modules
      cp -p sure/lib/index.js ../kept; printf 1.0.1 > sure/lib/index.js; touch -r ../kept sure/lib/index.js
      rm sure/old.js; touch sure/lib.js sure.js
      ln -sf /bin/true .bin/sure; ln -s /bin/true .bin/node
      mkdir -p ../test/node_modules/sure; touch ../test/node_modules/sure/index.js`;
    expect(await after(patch)).toEqual([
      "added node_modules/.bin/node null",
      "modified node_modules/.bin/sure sure@1.0.0",
      "added node_modules/sure.js null",
      "added node_modules/sure/lib.js sure@1.0.0",
      "modified node_modules/sure/lib/index.js sure@1.0.0",
      "deleted node_modules/sure/old.js sure@1.0.0",
      "added test/node_modules/sure/index.js null",
    ]);
    expect(await after("rm -r test; npm ci")).toEqual([]);
  });

  test("a version that was only edited hides no patch, also outside git", async () => {
    const { after } = await installed(FILES, `${INSTALL}; sleep 0.1`, folderAt(temporaryFolder()));
    const patch = `cd node_modules/sure; echo > old.js; echo '{"name": "sure", "version": "1.0.1"}' > package.json`;
    expect(await after(patch)).toContain("modified node_modules/sure/old.js sure@1.0.0");
  });

  test("a package replaced by a link to a copy is a patch", async () => {
    const { after } = await installed(FILES, INSTALL);
    const patches = await after("mv node_modules/sure mine; ln -s ../mine node_modules/sure");
    expect(patches.join()).toContain("node_modules/sure");
  });

  test("pnpm's launcher may reach its package another way, but may not run anything else", async () => {
    const launcher = (way) => `#!/bin/sh\n  export NODE_PATH="/${way}"\nexec node  "$basedir/../${way}/cli.js" "$@"\n`;
    const stored = ".pnpm/sure@1.0.0/node_modules/sure";
    const files = {
      [`node_modules/${stored}/package.json`]: FILES["sure-1.0.0/package/package.json"],
      "node_modules/.bin/sure": launcher(stored),
      again: launcher("sure"),
    };
    const { after } = await installed(files, `ln -s ${stored} node_modules/sure`);
    expect(await after("cp again node_modules/.bin/sure")).toEqual([]);
    expect(await after("(echo exit; cat again) > node_modules/.bin/sure")).toEqual([
      "modified node_modules/.bin/sure sure@1.0.0",
    ]);
  });

  test("a survey ends when its signal is aborted", async () => {
    const { place } = await installed({ "node_modules/a/a.js": "" }, "true");
    await expect(integrity.survey({ ...place, signal: AbortSignal.abort() })).rejects.toThrow(/abort/);
  });
});

describe("a virtual environment", () => {
  const WHEEL = `import sys, zipfile
name, version = sys.argv[1:]
info = f"{name}-{version}.dist-info"
files = {
    f"{name}/__init__.py": f"def main(): return '{version}'",
    f"{name}/core.py": version,
    f"{name}/v{version}.py": "",
    "shared.py": name,
    f"{name}.pth": "import os",
    f"{info}/METADATA": f"Metadata-Version: 2.1\\nName: {name}\\nVersion: {version}",
    f"{info}/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any",
    f"{info}/entry_points.txt": f"[console_scripts]\\n{name} = {name}:main",
}
import base64, hashlib
digest = lambda text: base64.urlsafe_b64encode(hashlib.sha256(text.encode()).digest()).decode().rstrip("=")
record = "".join(f"{path},sha256={digest(text)},{len(text)}\\n" for path, text in files.items())
with zipfile.ZipFile(f"{name}-{version}-py3-none-any.whl", "w") as wheel:
    for path, text in {**files, f"{info}/RECORD": record + f"{info}/RECORD,,"}.items(): wheel.writestr(path, text)
`;
  const PIP = "python3 -m pip --python .venv/bin/python";
  const CREATE = `python3 -m venv --clear --without-pip .venv; ${PIP} install sure-1-*`;
  const INSTALL = `for each in "sure 1" "sure 2" "other 1"; do python3 wheel.py $each; done; ${CREATE}`;

  test("making it anew, a new package, an upgrade and a removal are no patch", async () => {
    const { after } = await installed({ "wheel.py": WHEEL }, INSTALL);
    expect(await after(CREATE.replace("python3", "python"))).toEqual([]);
    expect(await after(`${PIP} install other-1-*`)).toEqual([]);
    expect(await after(`${PIP} install sure-2-*`)).toEqual([]);
    expect(await after(`${PIP} uninstall --yes sure`)).toEqual([]);
  });

  test("a package that is edited after the work installed it is patched too", async () => {
    const { after } = await installed({ "wheel.py": WHEEL }, INSTALL);
    const patch = `${PIP} install other-1-*; cd .venv/lib/*/site-packages; echo >> other/core.py`;
    expect(await after(patch)).toEqual(["added other/core.py other@1"]);
  });

  test("changed files and start-up files that no package owns are patches, until a reinstall", async () => {
    const { after } = await installed({ "wheel.py": WHEEL }, INSTALL);
    const patch = `echo >> .venv/bin/sure; rm .venv/bin/python3; echo '#!/bin/sh' > .venv/bin/python3
      cd .venv/lib/*/site-packages; echo >> sure/__init__.py; rm sure/v1.py
      mkdir sure/core; touch sure/core/__init__.py a.pth sitecustomize.py`;
    expect(await after(patch)).toEqual([
      "modified .venv/bin/python3 null",
      "modified .venv/bin/sure sure@1",
      "added a.pth null",
      "added sitecustomize.py null",
      "modified sure/__init__.py sure@1",
      "added sure/core/__init__.py null",
      "deleted sure/v1.py sure@1",
    ]);
    expect(await after(CREATE)).toEqual([]);
  });
});

test("in Go's vendor folder an edit is a patch, and an upgrade or the project's own module is none", async () => {
  const files = {
    "vendor/modules.txt": "# a.test/sure v1.0.0\n# a.test/up v1.0.0\n# a.test/own v0.0.0 => ./own\n",
    ...Object.fromEntries(["sure", "up", "own"].map((name) => [`vendor/a.test/${name}/a.go`, ""])),
  };
  const { after } = await installed(files, "true");
  const work = "cd vendor; for file in a.test/*/a.go; do echo >> $file; done; sed -i.old 's/up v1/up v2/' modules.txt";
  expect(await after(work)).toEqual(["modified vendor/a.test/sure/a.go a.test/sure@v1.0.0"]);
});
