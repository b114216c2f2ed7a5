// A clone has no build output, and its installer may have run no script. The first start then builds.
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const root = join(__dirname, "..");

exports.loadBuilt = (name) => {
  const file = join(root, "dist", name);
  if (!existsSync(file)) {
    // Standard output may be a protocol's. Under Bun, execPath is the host program and not Node.
    const node = process.versions.bun ? "node" : process.execPath;
    require("node:child_process").execFileSync(node, [join(root, "scripts", "prepare.ts")], {
      stdio: ["ignore", 2, 2],
    });
  }
  return require(file);
};
