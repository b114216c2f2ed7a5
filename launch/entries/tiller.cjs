#!/usr/bin/env node
require("../require-node.cjs");
// The cache lies in the package, so that it goes when the code does. Where that is read-only, Node does without.
require("node:module").enableCompileCache(`${__dirname}/../.cache/compiled`);
require("./tiller-main.cjs");
