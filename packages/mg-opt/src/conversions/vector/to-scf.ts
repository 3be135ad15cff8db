import {
  booleanOption,
  convert,
  definePass,
  integerOption,
  lowering,
  MemRefType,
  VectorType,
} from "@mountain-goat/ir-core";
import { vector } from "@mountain-goat/ir-core/dialects";
import { printVector } from "./print.ts";
import { hasScalableVector, isOneAccess, movesElements, repeatRead } from "./slices.ts";
import { splitRead, splitWrite } from "./split-transfers.ts";

const lowerPrint = lowering(vector.Print, ({ op, source, punctuation }, builder) => {
  if (!(source?.type instanceof VectorType) || hasScalableVector(op)) return false;
  printVector(builder, source);
  return builder.create(vector.Print, { punctuation }).op.results;
});

export const convertVectorToScf = definePass({
  name: "convert-vector-to-scf",
  summary: "Lowers transfers to those of one contiguous row, and prints of vectors to those of scalars",
  options: {
    targetRank: integerOption("Leaves transfers of vectors that have at most this many axes", 1),
    lowerTensors: booleanOption("Also splits transfers on tensors into rows"),
    fullUnroll: booleanOption("Changes nothing, since rows are always unrolled"),
  },
  run(root, { targetRank, lowerTensors }) {
    const needsSplitting = (transfer: vector.Transfer): boolean => {
      const { rank } = transfer.vector.type;
      const isMemory = transfer.source.type instanceof MemRefType;
      if (transfer.in_bounds.length === 0 || hasScalableVector(transfer.op) || !movesElements(transfer)) return false;
      if (rank === 1) return isMemory && targetRank <= 1 && !isOneAccess(transfer);
      return rank > targetRank && (isMemory || lowerTensors);
    };
    const patterns = [
      lowering(vector.TransferRead, (read, b) => needsSplitting(read) && (repeatRead(read, b) ?? splitRead(read, b))),
      lowering(vector.TransferWrite, (write, b) => needsSplitting(write) && splitWrite(write, b)),
      lowerPrint,
    ];
    return convert(root, { patterns });
  },
});
