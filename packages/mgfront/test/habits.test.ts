import { expect, test } from "vitest";
import { diagnosticsOf } from "./support.ts";

test.for([
  ["x = 1", "let x = ..."],
  ["x, y = 1, 2", "let x, y = ..."],
  ["a[0, 1] = 1", "let a[0, 1] = ..."],
  ["a[0] **= 2", "let a[0] = a[0] ** ..."],
  ["let a += 1", "let a = a + ..."],
  ["print eye(2)[eye(2) > 0]", "where(eye(2) > 0, eye(2), 0)"],
  ["var x = 1", "with 'let'"],
  ["print a.T", "transpose(a)"],
  ["print a.shape[0]", "size(a, AXIS)"],
  ["print a.sum()", "'sum(a)'"],
  ["print a.reshape(4)", "reshape(a, ...)"],
  ["print np.exp(a)", "write 'exp(...)'"],
  ["print np.pi", "write 'pi'"],
  ["print np.linalg.inv(a)", "solve(a, b)"],
  ["import numpy as np", "need no import"],
  ["print a ^ 2", "a ** b"],
  ["print a // 2", "floor(a / b)"],
  ["print (a > 0) & (a < 2)", "'and'"],
  ["print not a", "condition == 0"],
  ["print 1 if a else 2", "where("],
  ["print a[::2]", "no step"],
  ["print a[..., 0]", "a ':' for each axis"],
  ["print sum(a, axis=0)", "sum(a, 0)"],
  ["print [i for i in range(3)]", "range(n)"],
  ['print("a", a)', "no brackets"],
  ["print 'a'", "double quotes"],
  ["for i in range(rows(a)):\n  print i", "for i in 0..rows(a) { ... }"],
  ["for i in range(1, 5) { print i }", "for i in 1..5 { ... }"],
  ["for row in a:\n  print row", "a loop counts"],
  ["while 1:\n  print 1", "between '{' and '}'"],
  ["def f(x):\n  return x", "between '{' and '}'"],
  ["def f(x, y=1) = x", "no default"],
  ["if 1 = 1 { print 1 }", "'=='"],
  ["if 1 { print 1 } elif 2 { print 2 }", "else if"],
  ["while 1 { break }", "no early exit"],
])("%j is one error, with a hint", ([text, advice]) => {
  const errors = diagnosticsOf(`let a = [[1, 2], [3, 4]]\n${text}\n`);
  expect(errors).toHaveLength(1);
  expect(errors[0].notes.find(({ severity }) => severity === "hint")?.message).toContain(advice);
});
