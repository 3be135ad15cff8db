// Printing a vector as `( ( 1, 2 ), ( 3, 4 ) )`, by printing scalars and punctuation.
import type { Builder, Value } from "@mountain-goat/ir-core";
import { arith, scf, vector } from "@mountain-goat/ir-core/dialects";

function printElement(builder: Builder, row: Value, position: Value | undefined): void {
  const source = builder.value(vector.ExtractElement, { vector: row, position });
  builder.create(vector.Print, { source, punctuation: "no_punctuation" });
}

function printParts(builder: Builder, source: Value): void {
  const [length, ...inner] = vector.shapeOf(source.type);
  if (inner.length > 0) {
    for (let place = 0; place < length; place++) {
      if (place > 0) builder.create(vector.Print, { punctuation: "comma" });
      printVector(builder, vector.extract(builder, source, [place]));
    }
    return;
  }
  printElement(builder, source, length === undefined ? undefined : arith.indexConstant(builder, 0));
  if (!(length > 1)) return;
  const [one, upper] = [1, length].map((bound) => arith.indexConstant(builder, bound));
  scf.buildFor(builder, { lower: one, upper, step: one }, (inside, lane) => {
    inside.create(vector.Print, { punctuation: "comma" });
    printElement(inside, source, lane);
  });
}

export function printVector(builder: Builder, source: Value): void {
  builder.create(vector.Print, { punctuation: "open" });
  printParts(builder, source);
  builder.create(vector.Print, { punctuation: "close" });
}
