import eigen from "../../prelude/eigen.mg?raw";
import factor from "../../prelude/factor.mg?raw";
import networks from "../../prelude/networks.mg?raw";
import spread from "../../prelude/spread.mg?raw";
import { SourceFile, type Span } from "../syntax/source.ts";

class Prelude extends SourceFile {}

export const preludeSource = (): SourceFile => new Prelude("<prelude>", [spread, networks, factor, eigen].join("\n"));

export const isInPrelude = ({ source }: Span): boolean => source instanceof Prelude;
