#!/usr/bin/env node
require("../dist/mg-reduce/cli.cjs");
