import { Block, type Diagnostic, describeLocation, type Location } from "@mountain-goat/ir-core";
import { mg } from "@mountain-goat/ir-core/dialects";
import { asTensor, asVariable, constantOf, type Datum, shapeOf, Tracked, withValue } from "../emit/datum.ts";
import { type Callee, call } from "../emit/module.ts";
import { FatalError, hint, quoted, reject } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Def } from "../syntax/tree.ts";
import { showCall } from "./call-notes.ts";
import type { Callable, CallSite } from "./call-site.ts";
import { Closure } from "./closure.ts";
import { Evaluator } from "./evaluator.ts";
import { newFrame, type Session } from "./frame.ts";
import { checkGradPaths, namesGivenToGrad } from "./grad.ts";
import { allSound, type Checked } from "./operand.ts";
import { checkTiedSizes, fitArguments, requireDistinct, tiesSizes, usageOf } from "./parameters.ts";
import { isInPrelude } from "./prelude-text.ts";
import { type Binding, Scope } from "./scope.ts";
import { checkBlock } from "./statements.ts";
import { dimensionNames, sizesByName, writtenShape } from "./types.ts";

/** What an instance knows of an argument or a result. */
interface Outline {
  /** Undefined for a constant that the IR does not pass. */
  readonly type?: mg.Tensor["type"];
  readonly value?: number;
}

const outlineOf = (datum: Datum): Outline => ({
  type: typeof datum === "number" ? undefined : mg.tensorOf(shapeOf(datum)),
  value: constantOf(datum),
});

const keyOf = ({ type, value }: Outline): string => `${type}=${Object.is(value, -0) ? "-0" : value}`;

/** The body, checked for one list of arguments. */
interface Instance {
  readonly callee: Callee;
  readonly results: readonly Outline[];
}

interface Request {
  readonly args: readonly Outline[];
  /** For the prelude: the user's call. */
  readonly location?: Location;
  /** A library's caller checks no named dimension, and cannot pass the constants that a `grad` follows. */
  readonly isExport?: boolean;
}

function checkBody(at: Evaluator, { name, body }: Def): readonly Checked[] | undefined {
  if (body.kind !== "body") return at.evaluateAll([body]);
  const last = body.statements.at(-1);
  checkBlock(at, last?.kind === "return" ? body.statements.slice(0, -1) : body.statements);
  if (last?.kind === "return") return at.evaluateAll(last.values);
  if (last?.kind === "broken") return undefined;
  const closer = { ...body, start: body.end - 1 };
  return at.log.attempt(() =>
    reject(closer, `${quoted(name)} must end with 'return'`, hint("every function gives a value")),
  );
}

/** A function that is written in Mountain Goat. */
export class Definition implements Callable {
  readonly arity: Callable["arity"];
  readonly usage: Callable["usage"];
  readonly tracked: ReadonlySet<Binding>;
  private readonly closure: Closure;
  private readonly variables: Set<string>;
  /** Undefined for one with an error. */
  private readonly instances = new Map<string, Instance | undefined>();

  /** Resolves the body's names. Unless the function is generic, checks its shapes too, whether or not it is called. */
  constructor(
    readonly def: Def,
    top: Scope,
    private readonly session: Session,
  ) {
    ({ arity: this.arity, usage: this.usage } = usageOf(def));
    this.closure = new Closure(def.name, top);
    this.tracked = this.closure.tracked;
    this.variables = namesGivenToGrad([def]);
    requireDistinct(def.parameters, session.log);
    const dry = new Evaluator(new Scope(this.closure), new Block(), newFrame(session, { isDry: true }));
    for (const each of def.parameters.flatMap(({ name, type }) => [name, ...dimensionNames(type)])) {
      if (dry.scope.own.has(each.text)) dry.mention(each);
      else dry.bind(each, undefined);
    }
    checkBody(dry, def);
    this.closure.seal();
    const args = this.writtenArguments();
    const isGeneric = def.parameters.some(({ type }) => !type?.sizes.length || dimensionNames(type).length > 0);
    if (args && !isGeneric && !isInPrelude(def)) this.instance({ args });
  }

  /** The instance that a library offers. There is none unless every parameter has a type. */
  forLibrary(): Callee | undefined {
    const args = this.writtenArguments();
    const why = hint("a library exports each function whose parameters all have types, with no argument a constant");
    const explain = (error: Diagnostic): Diagnostic => ({
      ...error,
      notes: [...(error.notes ?? []), ...(why ? [why] : [])],
    });
    const isExport = this.tracked.size > 0 || tiesSizes(this.def.parameters);
    return args && this.session.log.within(explain, () => this.instance({ args, isExport }))?.callee;
  }

  apply(site: CallSite): Datum[] | undefined {
    const { builder, frame } = site;
    const args = fitArguments(site, this.def.parameters);
    if (!args) return undefined;
    if (this.session.depth >= LIMITS.calls) {
      throw new FatalError(site.call, `calls of generic functions nest deeper than the limit of ${LIMITS.calls}`);
    }
    if (this.session.depth > 0 && this.session.nesting > LIMITS.nestingAtCall) {
      const around = "the expressions and blocks around this call and the calls that lead to it";
      throw new FatalError(site.call, `${around} nest deeper than the limit of ${LIMITS.nestingAtCall}`);
    }
    const request = { args: args.map(outlineOf), location: isInPrelude(this.def) ? builder.location : undefined };
    const instance = this.session.log.within(
      (error) => showCall(error, this.def, site, args),
      () => this.instance(request),
    );
    if (!instance) return undefined;
    const constants = [...this.tracked].map((binding) => (frame.passedIn.get(binding) ?? binding).datum ?? 0);
    const inputs = [...args.filter((datum) => typeof datum !== "number"), ...constants];
    const results = call(
      builder,
      instance.callee,
      inputs.map((datum) => asTensor(builder, datum)),
    );
    return instance.results.map(({ type, value }, i) =>
      type || value === undefined ? withValue(results[i], value) : value,
    );
  }

  private writtenArguments(): readonly Outline[] | undefined {
    const { log } = this.session;
    return allSound(
      this.def.parameters.map(({ type }) => type && log.attempt(() => ({ type: mg.tensorOf(writtenShape(type)) }))),
    );
  }

  private instance(request: Request): Instance | undefined {
    const { args, location, isExport = false } = request;
    const key = [...args.map(keyOf), location && describeLocation(location), isExport].join(" ");
    if (!this.instances.has(key)) {
      this.session.depth++;
      this.instances.set(key, this.instantiate(request));
      this.session.depth--;
    }
    return this.instances.get(key);
  }

  private instantiate(request: Request): Instance | undefined {
    const { def, session } = this;
    const frame = newFrame(session, { location: request.location, variables: this.variables });
    const at = new Evaluator(new Scope(this.closure), new Block(), frame);
    const args = this.bindParameters(at, request.args);
    if (request.isExport) session.log.attempt(() => checkTiedSizes(at.builderAt(def.name), def.parameters, args));
    this.passConstantsIn(at, request);
    const returned = checkBody(at, def);
    checkGradPaths(frame, at.block);
    if (returned?.length === 0) session.log.attempt(() => reject(def.body, `${quoted(def.name)} must give a value`));
    const data = returned?.length ? allSound(returned.map((operand) => operand?.datum)) : undefined;
    session.observer?.instance(def, data, frame);
    if (!data) return undefined;
    const builder = at.builderAt(def.body);
    const values = data.map((datum) => asTensor(builder, datum));
    const callee = session.emitter.addFunction(def.name.text, at.builderAt(def.name).location, at.block, values);
    session.flow.add(callee);
    return { callee, results: data.map(outlineOf) };
  }

  private bindParameters(at: Evaluator, args: readonly Outline[]): Datum[] {
    return this.def.parameters.map((parameter, position) => {
      const [builder, { type, value }] = [at.builderAt(parameter), args[position]];
      const datum = type ? withValue(at.block.addArgument(type, builder.location), value) : (value ?? 0);
      at.bind(parameter.name, datum, { origin: parameter });
      const sizes = parameter.type && sizesByName(builder, parameter.type, datum, (name) => at.scope.own.has(name));
      for (const [name, size] of sizes ?? []) at.bind(name, size);
      for (const name of dimensionNames(parameter.type)) at.mention(name);
      return datum;
    });
  }

  /** A top-level constant that a `grad` may follow reaches the body as one more argument. */
  private passConstantsIn(at: Evaluator, { isExport }: Request): void {
    const builder = at.builderAt(this.def.name);
    const named = new Set([...this.variables].map((name) => this.closure.constants.get(name)));
    for (const binding of this.tracked) {
      const value = constantOf(binding.datum ?? 0) ?? 0;
      const passed = isExport ? value : new Tracked(value, at.block.addArgument(mg.scalarType, builder.location));
      at.frame.passedIn.set(binding, { ...binding, datum: named.has(binding) ? asVariable(builder, passed) : passed });
    }
  }
}
