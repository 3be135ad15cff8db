// Data files, and what every implementation of the runtime must make of them: a value, or a message.

export function npy(descr, shape, data, { order = "False", version = 1 } = {}) {
  const header = `{'descr': ${descr}, 'fortran_order': ${order}, 'shape': ${shape}, }\n`;
  const length = [header.length, ...Array(version === 1 ? 1 : 3).fill(0)];
  return Buffer.concat([
    Buffer.from("\x93NUMPY", "latin1"),
    Buffer.from([version, 0, ...length]),
    Buffer.from(header),
    Buffer.from(data.buffer ?? data),
  ]);
}

const square = [
  [1, 2.5],
  [-3, 4],
];
const doubles = new Float64Array(square.flat());

/** Each is a name, the file, the outcome, and the sizes wanted if they are not any two. */
const TEXT_FILES = [
  ["commas", "1,2.5\n-3,4\n", square],
  ["no last line end", "1,2.5\n-3,4", square],
  ["tabs and a byte-order mark", "\ufeff1\t2.5\r\n-3\t4\r\n", square],
  ["carriage returns", "a,b\r1,2.5\r-3,4\r", square],
  ["semicolons and decimal commas", "a;b\n1;2,5\n-3;4,0\n", square],
  ["aligned spaces", "   1  25e-1 \n  -3 \t +4.\n", square],
  ["quotes and padding", '"1" , " 2.5"\n -3,\t"4"\n', square],
  ["a title with a number in it", "Run 2\n\nwidth,height\n1,2.5\n-3,4\n", square],
  ["such a title above tabs", "Sales 2024\nq1\tq2\n1\t2.5\n-3\t4\n", square],
  ["a short last row between spaces", "1 2\n3 4\n5\n", /line 3, column 2: the row has 1 cell/],
  ["a header with quotes and a line break", '"a, ""b""\n3",5" pipe\n1,2.5\n-3,4\n', square],
  ["comments and empty rows", '# 1,"2\n,,\n1,2.5\n\n  # more\n"",""\n-3,4\n;\n', square],
  ["a delimiter that ends every line", "a;b\n1;2,5;\n-3;4;\n", square],
  ["a sheet's margins", "Results,,,,\n,,,,\n,a,b,,\n,1,2.5,,\n,-3,4,,\n", square],
  ["words beside a margin", ",1,b\n", [[1, 0]]],
  ["a typeset minus and no-break spaces", "1\u00a0,\u00a025e\u22121\n\u22123,4\n", square],
  ["a first row that ends in an empty cell", "1,2,\n3,4,5\n", /line 1, column 3: the cell is empty/],
  ["an empty column with a name", "a,b,c\n1,2,\n3,4,\n", /line 2, column 3: the cell is empty/],
  ["special values", "NaN,-INF,Infinity,1e999\n", [["nan", "-inf", "inf", "inf"]]],
  [
    "words",
    "1,b\n2,type 2\n3,B\n4,b\n",
    [
      [1, 1],
      [2, 2],
      [3, 0],
      [4, 1],
    ],
  ],
  [
    "words with spaces between tabs",
    "class 2\t5\nclass 1\t6\n",
    [
      [1, 5],
      [0, 6],
    ],
  ],
  ["a row for a vector", "1,2,3\n", [1, 2, 3], [3]],
  ["a column for a vector", "Run 2\n1\n2\n3\n", [1, 2, 3], [-1]],
  ["a square", "1,2.5\n-3,4\n", square, [-1, -2]],
  ["no square", "1,2\n", /shape is 1x2/, [-1, -2]],
  ["a matrix for a vector", "1,2\n3,4\n", /shape is 2x2, but input 'x'/, [-1]],
  ["too few columns", "a,b\n1,2\n", /line 2, column 3: the data's shape is 1x2.* here \?x3/, [-1, 3]],
  ["a short row", "1,2\n\n3\n", /line 3, column 2: the row has 1 cell, but line 1 has 2/],
  ["a long row", "1,2\n3,4,5\n", /line 2, column 3: the row has 3 cells/],
  ["an empty cell", "1\t2\t3\n4\t\t6\n", /line 2, column 2: the cell is empty/],
  ["a word among numbers", "1,2\n3,NA\n", /line 2, column 2: 'NA' is not a number/],
  ["a word above numbers", "1,NA\n3,4\n", /line 1, column 2: 'NA' is not a number, though line 2/],
  ["a failed formula", "1,2\n#N/A,4\n", /line 2, column 1: '#N\/A'/],
  ["percentages", "1,5%\n2,6%\n", /line 1, column 2: '5%' is not a number/],
  ["dates", "2024-01-31,1\n", /line 1, column 1: '2024-01-31'/],
  ["hexadecimal", "1,2\n0x10,4\n", /line 2, column 1: '0x10'/],
  ["thousands", '"1,234",5\n', /line 1, column 1: '1,234'.*needs semicolons/],
  ["both decimal marks", "1,5;2\n1.234;4\n", /line 2, column 1: '1.234' is ambiguous/],
  ["an open quote", '1,2\n"3,4\n5,6\n', /line 2: a quote is never closed/],
  ["nothing", "", /no data/],
  ["a header alone", "a,b\n", /no data/],
  ["UTF-16", Buffer.from("\ufeff1,2\n", "utf16le"), /UTF-16/],
  ["NumPy's format", npy("'<f8'", "(2, 2)", doubles), /ends in \.npy/],
];

const NPY_FILES = [
  ["doubles", npy("'<f8'", "(2, 2)", doubles), square],
  ["floats, version 3", npy("'<f4'", "(2L, 2L)", new Float32Array(doubles), { version: 3 }), square],
  ["big-endian integers", npy("'>i2'", "(2,)", [255, 254, 1, 0]), [-2, 256], [2]],
  ["unsigned integers", npy("'<u8'", "(1,)", Array(8).fill(255)), [2 ** 64], [1]],
  ["booleans", npy("'|b1'", "(3,)", [1, 0, 2]), [1, 0, 1], [-1]],
  [
    "Fortran order",
    npy("'|i1'", "(2, 1, 3)", [1, 2, 3, 4, 5, 6], { order: "True" }),
    [[[1, 3, 5]], [[2, 4, 6]]],
    [-1, -1, -1],
  ],
  ["no elements", npy("'<f8'", "(0, 3)", []), []],
  ["another rank", npy("'<f8'", "(4,)", doubles), /shape is 4, but/],
  ["too little data", npy("'<f8'", "(1000000, 1000000)", doubles), /promises 8000000000000 bytes.* holds 32/],
  ["a size that overflows", npy("'<f8'", "(4294967296, 4294967296)", doubles), /overflows/],
  ["a negative size", npy("'<f8'", "(-1, 2)", doubles), /no valid 'shape'/],
  ["complex numbers", npy("'<c16'", "(1, 2)", doubles), /'<c16'/],
  ["named fields", npy("[('a', '<f8')]", "(4,)", doubles), /named fields/],
  ["a later version", npy("'<f8'", "(2, 2)", doubles, { version: 4 }), /version 4/],
  ["half a header", npy("'<f8'", "(2, 2)", doubles).subarray(0, 20), /middle of its header/],
  ["text", "1,2\n3,4\n5,6\n", /not in NumPy's/],
];

export const DATA_FILES = [
  ["data.csv", TEXT_FILES],
  ["data.npy", NPY_FILES],
].flatMap(([path, cases]) =>
  cases.map(([name, content, outcome, wanted = [-1, -1]]) => ({ path, name, content, outcome, wanted })),
);

/** For a program with `input x`, `input rate: scalar = 0.5` and `output y`. */
export const BAD_ARGUMENTS = [
  [[], "missing argument x=PATH"],
  [["x=a", "rtae=1"], "unknown argument 'rtae'; did you mean rate=NUMBER?"],
  [["x=a", "--rate", "1"], "unknown argument '--rate'; did you mean rate=NUMBER?"],
  [["data.csv"], "unknown argument 'data.csv'; an argument is NAME=VALUE"],
  [["x=a", "rate=1,5"], "'rate' must be a number, not '1,5'"],
  [["x=a", "x=b"], "'x' is given twice"],
  [["x="], "'x' needs a value: x=PATH"],
];
