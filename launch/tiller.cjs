// The command line, for a host that may have only cloned the package.
require("./require-node.cjs");
require("./built.cjs").loadBuilt("tiller.cjs");
