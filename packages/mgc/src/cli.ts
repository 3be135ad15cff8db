import { cac, didYouMean, parseCommandLine, runTool, UsageError, writeOutput } from "@mountain-goat/ir-core/tool";
import manifest from "../package.json" with { type: "json" };
import { build } from "./commands/build.ts";
import { check } from "./commands/check.ts";
import { completions } from "./commands/completions.ts";
import { doctor } from "./commands/doctor.ts";
import { explore } from "./commands/explore.ts";
import { flags } from "./commands/flags.ts";
import { fmt } from "./commands/fmt.ts";
import { lib } from "./commands/lib.ts";
import { lsp } from "./commands/lsp.ts";
import { mlir } from "./commands/mlir.ts";
import { ptx } from "./commands/ptx.ts";
import { run } from "./commands/run.ts";
import type { Subcommand } from "./commands/subcommand.ts";
import { complete } from "./completion/complete.ts";
import { QUERY } from "./completion/scripts.ts";
import type { Line } from "./option-values.ts";
import { WORD_OPTIONS } from "./options.ts";
import { CommandFailure } from "./pipe.ts";

const SUBCOMMANDS = new Map(
  Object.entries({ run, build, lib, mlir, ptx, check, fmt, explore, flags, doctor, lsp, completions }),
);

/** The command line of these subcommands alone, since an option's meaning depends on which has been given. */
function commandLineOf(subcommands: Iterable<Subcommand>): ReturnType<typeof cac> {
  const cli = cac("mgc").version(manifest.version, "--version");
  for (const { usage, summary, options, examples } of subcommands) {
    const command = cli.command(usage, summary);
    for (const [spelling, meaning] of options) command.option(spelling, meaning);
    for (const example of examples) command.example(`  ${example}`);
    cli.example(`  ${examples[0]}`);
  }
  // cac says "(default: true)" of every --no- flag, which reads as the opposite of what is so.
  return cli.help((sections) =>
    sections.map(({ title, body }) => ({ title, body: body.replace("(default: true)", "") })),
  );
}

function checkArguments({ usage }: Subcommand, args: readonly string[]): void {
  const required = usage.split("<").length - 1;
  const most = usage.split(" ").length - 1;
  if (args.length < required) throw new UsageError(`expected a program, or - for standard input: mgc ${usage}`);
  if (args.length > most && !usage.includes("...")) throw new UsageError(`unexpected argument '${args[most]}'`);
}

function withoutSubcommand(words: readonly string[]): void {
  const cli = commandLineOf(SUBCOMMANDS.values());
  const [first] = words;
  if (first === undefined) {
    cli.outputHelp();
    process.exitCode = 2;
  } else if (!first.startsWith("-")) {
    const hint = /\.(mg|mlir|ll)$/.test(first)
      ? `; did you mean 'mgc run ${first}'?`
      : didYouMean(first, SUBCOMMANDS.keys());
    throw new UsageError(`unknown command '${first}'${hint}`);
  } else if (parseCommandLine(cli, [first], WORD_OPTIONS)) {
    throw new UsageError(`expected a command before '${first}': ${[...SUBCOMMANDS.keys()].join(", ")}`);
  }
}

async function main(words: readonly string[]): Promise<void> {
  if (words[0] === QUERY) return writeOutput("-", complete(SUBCOMMANDS, words[1] ?? ""));
  const subcommand = SUBCOMMANDS.get(words[0]);
  if (!subcommand) return withoutSubcommand(words);
  const wordOptions = WORD_OPTIONS.filter((name) => subcommand.options.some(([spelling]) => spelling.includes(name)));
  const parse = (given: readonly string[]): Line | undefined =>
    parseCommandLine(commandLineOf([subcommand]), given, wordOptions);
  // After the name of a program to run, --help asks for that program's usage.
  const help = subcommand === run ? words.findIndex((word) => word === "--help" || word === "-h") : -1;
  const beforeHelp = help < 0 ? undefined : parse(words.slice(0, help));
  const line = beforeHelp?.args.length ? { ...beforeHelp, args: [...beforeHelp.args, "--help"] } : parse(words);
  if (!line) return;
  checkArguments(subcommand, line.args);
  await subcommand.main(line);
}

runTool("mgc", () =>
  main(process.argv.slice(2)).catch((error: unknown) => {
    if (!(error instanceof CommandFailure)) throw error;
    process.stderr.write(error.log);
    process.stderr.write(`mgc: ${error.message}\n`);
    process.exitCode = error.status;
  }),
);
