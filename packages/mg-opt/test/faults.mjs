// A plugin of passes that are wrong on purpose.
export default ({ definePass, Builder, mg, memref, affine }) => {
  const onEach = (name, definition, spoil) =>
    definePass({
      name,
      summary: "Wrong on purpose",
      run(root) {
        for (const op of root.descendants()) if (op.name === definition.name) spoil(op);
      },
    });
  const scaled = (op, value) => {
    const [result] = op.results;
    const users = result.uses;
    const product = Builder.after(op).value(mg.Scalar, {
      input: result,
      op: "mul",
      reversed: false,
      value,
      result: result.type,
    });
    for (const use of users) use.set(product);
  };
  return {
    passes: [
      onEach("swap-sub", mg.Sub, (op) => op.setOperands(op.operands.reverse())),
      onEach("nudge-sub", mg.Sub, (op) => scaled(op, 1 + 1e-12)),
      onEach("drop-stores", affine.Store, (op) => op.erase()),
      onEach("drop-frees", memref.Dealloc, (op) => op.erase()),
    ],
  };
};
