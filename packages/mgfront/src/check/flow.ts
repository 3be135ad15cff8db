// Follows a value forward through finished IR, to learn how others are computed from it.
import type { Block, Operation, Value } from "@mountain-goat/ir-core";
import { func, mg, scf, tensor } from "@mountain-goat/ir-core/dialects";
import type { Callee } from "../emit/module.ts";

/** One way in which a value comes from another: with a slope, passing on 0, or through something that has no slope. */
export type Path =
  { readonly kind: "slope" | "zero" } | { readonly kind: "while" | "trip" | "extern"; readonly through: Operation };

type Paths = Map<Value, Path[]>;

const SLOPE: Path = { kind: "slope" };
const ZERO: Path = { kind: "zero" };

const joined = (first: Path, second: Path): Path => (first === SLOPE || second === ZERO ? second : first);

/** These steer, or read a size, and no data flows through them. */
const NO_FLOW: ReadonlySet<string> = new Set([mg.IsTrue, tensor.Dim].map(({ name }) => name));

const PASS_ZERO: ReadonlySet<string> = new Set(
  [
    mg.Lt,
    mg.Le,
    mg.Gt,
    mg.Ge,
    mg.Eq,
    mg.Ne,
    mg.And,
    mg.Or,
    mg.Sign,
    mg.Floor,
    mg.Round,
    mg.Argsort,
    mg.StopGrad,
    mg.ToIndex,
    mg.Random,
  ].map(({ name }) => name),
);

function passesZero(op: Operation, operand: number): boolean {
  if (PASS_ZERO.has(op.name) || mg.Reduce.match(op)?.kind.startsWith("arg")) return true;
  return operand === 0 ? mg.Where.is(op) : mg.Take.is(op);
}

/** The op, and those that hold it, from the inside out. */
function ancestry(op: Operation | undefined, body: Block): Operation[] {
  const ops: Operation[] = [];
  for (let each = op; each; each = each.block === body ? undefined : each.block?.parentOp) ops.push(each);
  return ops;
}

/** What a loop or branch makes of the value at one place among those that it carries. */
function carriedValues(op: Operation, place: number): Value[] {
  const offset = Number(scf.For.is(op));
  return [op.results[place], ...op.regions.flatMap(({ entry }) => entry.arguments.at(place + offset) ?? [])];
}

/** How many operands come before those that are carried. */
const STEERING: ReadonlyMap<string, number> = new Map([
  [scf.For.name, 3],
  [scf.While.name, 0],
  [scf.Yield.name, 0],
  [scf.Condition.name, 1],
]);

export class Flow {
  /** For each function, argument and result. */
  private readonly summaries = new Map<string, Path[][][]>();
  /** Callees come before their callers. A program without a `grad` never needs their summaries. */
  private readonly unread: Callee[] = [];

  add(callee: Callee): void {
    this.unread.push(callee);
  }

  /** How `target`, an operand of the `grad` in `body`, is computed from `source`. */
  between(source: Value, target: Value, grad: Operation, body: Block): readonly Path[] {
    for (const callee of this.unread.splice(0)) this.summarise(callee);
    return this.spread(source, body, grad).get(target) ?? [];
  }

  private summarise({ symbol, op }: Callee): void {
    const body = op.regions[0].first;
    const byArgument = (argument: Value): Path[][] => {
      const paths = body && this.spread(argument, body);
      return body?.terminator.operands.map((result) => paths?.get(result) ?? []) ?? [];
    };
    const { inputs } = func.Func.view(op).function_type;
    this.summaries.set(
      symbol,
      body ? body.arguments.map(byArgument) : inputs.map(() => [[{ kind: "extern", through: op }]]),
    );
  }

  /** It looks no further than the statement that holds the `grad`, which keeps a long run of training steps linear. */
  private spread(source: Value, body: Block, grad?: Operation): Paths {
    const [aroundGrad, aroundSource] = [ancestry(grad, body), ancestry(source.definingOp, body)];
    const limit = aroundGrad.at(-1);
    const paths: Paths = new Map();
    const work: [Value, Path][] = [];
    const reach = (value: Value, path: Path): void => {
      const known = paths.get(value) ?? [];
      if (known.some(({ kind }) => kind === path.kind)) return;
      paths.set(value, [...known, path]);
      work.push([value, path]);
    };
    const carry = (holder: Operation, place: number, path: Path): void => {
      // The next trip of a loop around the source has a binding of its own.
      if (place < 0 || aroundSource.includes(holder)) return;
      const kind = aroundGrad.includes(holder) ? "trip" : scf.While.is(holder) && "while";
      const onward = kind && !scf.If.is(holder) ? joined(path, { kind, through: holder }) : path;
      for (const value of carriedValues(holder, place)) reach(value, onward);
    };
    const follow = (op: Operation, operand: number, path: Path): void => {
      const [steering, callee] = [STEERING.get(op.name), func.Call.match(op)?.callee];
      if (steering !== undefined) carry(op.regions.length > 0 ? op : ancestry(op, body)[1], operand - steering, path);
      else if (callee !== undefined) {
        for (const [result, inner] of this.summaries.get(callee)?.[operand].entries() ?? []) {
          for (const each of inner) reach(op.results[result], joined(path, each));
        }
      } else if (!NO_FLOW.has(op.name) && !scf.If.is(op) && !(mg.Grad.is(op) && operand > 0)) {
        for (const result of op.results) reach(result, passesZero(op, operand) ? ZERO : path);
      }
    };
    reach(source, SLOPE);
    for (let next = work.pop(); next; next = work.pop()) {
      const [value, path] = next;
      for (const owner of new Set([...value.uses].map((use) => use.owner))) {
        const statement = ancestry(owner, body).at(-1);
        if (statement?.block !== body || (limit && body.precedes(limit, statement))) continue;
        for (const [position, operand] of owner.operands.entries())
          if (operand === value) follow(owner, position, path);
      }
    }
    return paths;
  }
}
