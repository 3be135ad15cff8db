// Turns an op's declarative format into its parser and printer, the first time that either is needed.
import { flagAttribute } from "../define/attribute-specs.ts";
import type { AnyView, OpDefinition } from "../define/op.ts";
import type { Syntax } from "../define/op-spec.ts";
import { unitAttr } from "../ir/attributes.ts";
import {
  attributeElement,
  type Element,
  functionalTypeElement,
  operandsElement,
  regionsElement,
  successorsElement,
  typesElement,
  ValueGroups,
} from "./format-elements.ts";
import { type FormatNode, parseFormat } from "./format-grammar.ts";

const inSequence = (elements: readonly Element[]): Element => ({
  parse(parser, state) {
    for (const element of elements) element.parse(parser, state);
  },
  print(printer, op) {
    for (const element of elements) element.print(printer, op);
  },
  isNext: elements.find((element) => element !== NOTHING && !("isSpace" in element))?.isNext,
});

const NOTHING: Element = { parse() {}, print() {} };

const space = (print: Element["print"]): Element & { isSpace: true } => ({ parse() {}, print, isSpace: true });

/** Spaces are settled from the format alone, as MLIR settles them, so an empty list leaves two in a row. */
class FormatCompiler {
  /** The attributes that the format spells, and `attr-dict` therefore does not. */
  private readonly spelled: string[] = [];
  private wantsSpace = true;
  private afterPunctuation = false;

  constructor(private readonly definition: OpDefinition) {}

  compile(format: string): Element {
    return this.sequence(parseFormat(format, (problem) => this.fail(problem)));
  }

  private fail(problem: string): never {
    throw new Error(`in the format of '${this.definition.name}': ${problem}`);
  }

  private sequence(nodes: readonly FormatNode[]): Element {
    return inSequence(nodes.map((node) => this.element(node)));
  }

  private element(node: FormatNode): Element {
    if (node.kind === "literal") return this.literal(node.text);
    if (node.kind === "optional") return this.optional(node.present, node.absent);
    if (node.kind === "oilist") return this.anyOrder(node.clauses);
    if (node.kind === "directive" && node.name.startsWith("attr-dict"))
      return this.dictionary(node.name !== "attr-dict");
    const element = this.part(node);
    const needsSpace = this.wantsSpace || !this.afterPunctuation;
    [this.wantsSpace, this.afterPunctuation] = [true, false];
    if (!needsSpace) return element;
    return {
      ...element,
      print(printer, op) {
        printer.write(" ");
        element.print(printer, op);
      },
    };
  }

  private literal(text: string): Element {
    if (text === "\\n") return space((printer) => printer.newline());
    if (text.trim() === "") {
      [this.wantsSpace, this.afterPunctuation] = [false, text === ""];
      return space((printer) => printer.write(text));
    }
    const hugsLeft = text.length === 1 && (this.afterPunctuation ? ">)}]," : "<>(){}[],").includes(text);
    const spaced = this.wantsSpace && !hugsLeft ? ` ${text}` : text;
    this.wantsSpace = !(text.length === 1 && "<({[".includes(text));
    this.afterPunctuation = !/^[A-Za-z_]/.test(text);
    return {
      parse: (parser) => parser.expect(text),
      print: (printer) => printer.write(spaced),
      isNext: (parser) => parser.at(text),
    };
  }

  private dictionary(keyword: boolean): Element {
    const options = { keyword };
    this.afterPunctuation = false;
    return {
      parse: (parser, state) => parser.attributeDictionary(state, options),
      print: (printer, op) => printer.write(printer.attributeDictionary(op, this.spelled, options)),
    };
  }

  /** A group's elements, and the test for printing them. A flag is spelled by the group's being there. */
  private group(nodes: readonly FormatNode[], isAnchor: (node: FormatNode) => boolean): Required<Element> {
    const anchors: Element[] = [];
    const flags: string[] = [];
    const elements = nodes.map((node) => {
      const isFlag =
        node.kind === "variable" && this.definition.attributes.get(node.name)?.accepts === flagAttribute.accepts;
      const element = isFlag ? this.part(node) : this.element(node);
      if (isAnchor(node)) anchors.push(element);
      if (isFlag) flags.push(node.name);
      return isFlag ? NOTHING : element;
    });
    const { parse, print, isNext } = inSequence(elements);
    if (!isNext) this.fail("a group must start with something that can be recognised");
    if (!anchors.some(({ isPresent }) => isPresent)) this.fail("a group needs an anchor that can be absent");
    return {
      parse(parser, state) {
        parse(parser, state);
        for (const name of flags) state.attributes[name] = unitAttr;
      },
      print,
      isNext,
      isPresent: (op) => anchors.some(({ isPresent }) => isPresent?.(op)),
    };
  }

  private optional(presentNodes: readonly FormatNode[], absentNodes: readonly FormatNode[]): Element {
    const present = this.group(presentNodes, ({ isAnchor }) => isAnchor === true);
    const absent = this.sequence(absentNodes);
    return {
      parse: (parser, state) => (present.isNext(parser) ? present : absent).parse(parser, state),
      print: (printer, op) => (present.isPresent(op) ? present : absent).print(printer, op),
    };
  }

  private anyOrder(clauseNodes: readonly (readonly FormatNode[])[]): Element {
    const clauses = clauseNodes.map((nodes) => this.group(nodes, () => true));
    return {
      parse(parser, state) {
        for (let left = clauses; ; ) {
          const next = left.find((clause) => clause.isNext(parser));
          if (!next) return;
          next.parse(parser, state);
          left = left.filter((clause) => clause !== next);
        }
      },
      print(printer, op) {
        for (const clause of clauses) if (clause.isPresent(op)) clause.print(printer, op);
      },
    };
  }

  private part(node: FormatNode): Element {
    if (node.kind === "variable") return this.variable(node.name);
    if (node.kind !== "directive") return this.fail(`a ${node.kind} cannot be a directive's parameter`);
    const { name, parameters } = node;
    if (name === "operands") return operandsElement(this.values(node));
    if (name === "type") return typesElement(this.values(parameters[0]));
    if (name === "functional-type")
      return functionalTypeElement(this.values(parameters[0]), this.values(parameters[1]));
    if (name === "qualified" || name === "ref") return this.part(parameters[0]);
    return this.custom(/^custom<(\w+)>$/.exec(name)?.[1] ?? this.fail(`unknown directive '${name}'`), parameters);
  }

  private variable(name: string): Element {
    const { definition } = this;
    const attribute = definition.attributes.get(name);
    if (attribute) {
      this.spelled.push(name);
      return attributeElement(name, attribute);
    }
    const region = definition.regions.find((group) => group.name === name);
    if (region) return regionsElement(definition, region);
    const successor = definition.successors.find((group) => group.name === name);
    return successor
      ? successorsElement(definition, successor)
      : operandsElement(this.values({ kind: "variable", name }));
  }

  private values(node: FormatNode | undefined): ValueGroups {
    const { definition } = this;
    const name = node && "name" in node ? node.name : "";
    if (node?.kind === "directive" && (name === "operands" || name === "results")) {
      return new ValueGroups(definition, definition[name]);
    }
    const group = [...definition.operands, ...definition.results].find((each) => each.name === name);
    return new ValueGroups(definition, [group ?? this.fail(`the op has nothing called '${name}'`)]);
  }

  /** The parameters only say which parts the directive spells; it reads and writes them by name. */
  private custom(name: string, parameters: readonly FormatNode[]): Element {
    const { definition } = this;
    const syntax = definition.spec.directives?.[name] ?? this.fail(`'directives' has no '${name}'`);
    const parts = parameters.map((parameter) => this.part(parameter));
    return {
      parse: syntax.parse,
      print: (printer, op) => syntax.print(printer, definition.view(op)),
      isNext: syntax.isNext,
      isPresent: (op) => parts.some(({ isPresent }) => isPresent?.(op)),
    };
  }
}

const compiled = new Map<OpDefinition, Syntax<unknown>>();

/** Undefined for an op that has only the generic form. */
export function syntaxOf(definition: OpDefinition): Syntax<unknown> | undefined {
  const { format, syntax } = definition.spec;
  if (format === undefined) return syntax;
  let known = compiled.get(definition);
  if (!known) {
    const { parse, print } = new FormatCompiler(definition).compile(format);
    known = { parse, print: (printer, view) => print(printer, (view as AnyView).op) };
    compiled.set(definition, known);
  }
  return known;
}
