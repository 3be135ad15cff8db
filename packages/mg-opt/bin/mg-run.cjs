#!/usr/bin/env node
require("../dist/mg-run/cli.cjs");
