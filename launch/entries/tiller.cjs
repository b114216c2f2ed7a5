#!/usr/bin/env node
require("../require-node.cjs");
require("./tiller-main.cjs");
